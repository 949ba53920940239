#include "scene/settings.hpp"

#include <array>

#include "base/text.hpp"
#include "model/words.hpp"
#include "scene/description.hpp"
#include "scene/look_keys.hpp"
#include "scene/record.hpp"
#include "scene/textures.hpp"

namespace tessera::form {
namespace {

struct Photo {
  Json file;
};

struct PhotoKeys {
  static std::string_view noun() { return "a photo"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"file"});

  static void list(auto& key) {
    key("file", &Photo::file, FileName{}, "An image, which is cropped to fill the picture.");
  }
};

/// A photo has nothing behind it, and is loaded by `read_photo`.
struct Background {
  static constexpr auto kWords = std::to_array<std::string_view>({"transparent"});

  static std::optional<Color> read(Json json) {
    if (json.is(JsonType::object)) return std::nullopt;
    if (json.is(JsonType::string) && equal_ignoring_case(json.text(), kWords[0])) return std::nullopt;
    if (json.is(JsonType::string) && !parse_color(json.text())) {
      expected(json, R"("transparent" or a colour: "#rgb", "#rrggbb" or [r, g, b] from 0 to 1)");
    }
    return Colour::read(json);
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Colour::schema(definitions), words_schema(kWords), Record<PhotoKeys>{}.schema(definitions)});
  }
};

struct SampleCount {
  static int read(Json json) {
    if (!json.is(JsonType::number) || !is_sample_count(json.number())) expected(json, "1 or 4");
    return static_cast<int>(json.number());
  }
  static JsonObject schema(SchemaDefinitions& /*definitions*/) { return {{"enum", JsonArray{1, 4}}}; }
};

struct ImageKeys {
  static std::string_view noun() { return "the image"; }

  static void list(auto& key) {
    key("width", &ImageSettings::width, Whole{rule::kImageSide}, "In pixels. Default 800.");
    key("height", &ImageSettings::height, Whole{rule::kImageSide}, "In pixels. Default 600.");
    key("background", &ImageSettings::background, Background{}, "A colour, `transparent` or a photo. Default black.");
    key("samples", &ImageSettings::samples, SampleCount{}, "Coverage samples in a pixel; 4 smooths edges. Default 1.");
    key("tone_map", &ImageSettings::tone_map, Choice<ToneMap>{kToneMapWords},
        "`neutral` is Khronos PBR Neutral, for lit surfaces. Default `none`.");
    key("portal_depth", &ImageSettings::portal_depth, Whole{rule::kPortalDepth},
        "How many portals a view may pass through, one after another. Default 5.");
    key("exposure", &ImageSettings::exposure, Number{rule::kExposure},
        "Multiplies lit colours before tone mapping. Default 1.");
    key("supersample", &ImageSettings::supersample, Whole{rule::kSupersample},
        "N makes each pixel the mean of N x N pixels of a picture N times the size. Default 1.");
    key("ambient_occlusion", &ImageSettings::ambient_occlusion, Switch<OcclusionKeys>{},
        "Darkens hollows and corners. Default false.");
    key("edges", &ImageSettings::edges, Switch<EdgeKeys>{},
        "Lines on silhouettes, on creases and between objects. Default false.");
    key("splats", &ImageSettings::splats, Flag{},
        "Draws clouds of points as discs that close their gaps, and leaves their strays out of framing. Default "
        "false.");
  }
};

}  // namespace

void ImageForm::read_into(Json json, ImageSettings& image) { Record<ImageKeys>{}.read_into(json, image); }
JsonObject ImageForm::schema(SchemaDefinitions& definitions) { return Record<ImageKeys>{}.schema(definitions); }

void ImageForm::describe(const ImageSettings& image, Describer& describer) {
  describer.add_keys(ImageKeys{}, image);
  describer.add("background/file", Text{}, image.photo, {});
}

void read_photo(Json image, SceneSources& sources, AssetLoads& loads, ImageSettings& settings) {
  const Json background = image.find("background");
  if (!background || !background.is(JsonType::object)) return;
  Photo photo;
  Record<PhotoKeys>{}.read_into(background, photo);
  loads.add(photo.file, image_load(photo.file, {}, sources), "photo").push_back(&settings.photo);
}

}  // namespace tessera::form
