#include "scene/settings.hpp"

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "model/words.hpp"
#include "scene/look_keys.hpp"
#include "scene/record.hpp"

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

struct Budget {
  static PixelBudget read(Json json) {
    if (json.is(JsonType::number)) return {.amount = static_cast<double>(Whole{rule::kPixelCount}.read(json))};
    if (json.is(JsonType::string) && json.text().ends_with('%')) {
      const std::string_view digits = json.text().substr(0, json.text().size() - 1);
      double share = 0;
      const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), share);
      if (error == std::errc{} && end == digits.data() + digits.size() && rule::kPercentage.written.contains(share)) {
        return {.amount = share, .percent = true};
      }
    }
    expected(json, R"(a number of pixels, or a share of them from "0%" to "100%")");
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Whole{rule::kPixelCount}.schema(definitions), pattern_schema("^[0-9.][0-9.eE+-]*%$")});
  }
};

struct PixelRect : Vector<4, Whole> {
  PixelRect() : Vector{{rule::kRectNumber}} {}

  Rect read(Json json) const {
    const glm::ivec4 numbers = Vector::read(json);
    if (numbers[2] < 0 || numbers[3] < 0) json.fail("in [x, y, width, height], the size may not be negative");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
  }
};

struct PickKeys {
  static std::string_view noun() { return "a pick"; }
  static constexpr auto kRequired = std::to_array<std::string_view>({"pixel", "object"});

  static void list(auto& key) {
    key("pixel", &ExpectedPick::pixel, Vector<2, Whole>{{rule::kPixelCoordinate}}, "[x, y] from the top left pixel.");
    key("object", &ExpectedPick::object, OrNull<Text>{},
        "The name of what is hit or of one of its ancestors; null expects a miss.");
  }
};

struct TestKeys {
  static std::string_view noun() { return "the test"; }

  static void list(auto& key) {
    key("tolerance", &TestSettings::tolerance, Whole{rule::kTolerance}, "The levels by which a channel may differ.");
    key("max_pixels", &TestSettings::max_pixels, Budget{}, "The pixels that may differ by more: 20, or `0.5%`.");
    key("ignore", &TestSettings::ignore, List<PixelRect>{}, "Rectangles, [x, y, width, height], that may differ.");
    key("picks", &TestSettings::picks, List<Record<PickKeys>>{}, "What must be seen at given pixels.");
  }
};

}  // namespace

void ImageForm::read_into(Json json, ImageSettings& image) { Record<ImageKeys>{}.read_into(json, image); }
JsonObject ImageForm::schema(SchemaDefinitions& definitions) { return Record<ImageKeys>{}.schema(definitions); }

void read_photo(Json image, SceneSources& sources, AssetLoads& loads, ImageSettings& settings) {
  const Json background = image.find("background");
  if (!background || !background.is(JsonType::object)) return;
  Photo photo;
  Record<PhotoKeys>{}.read_into(background, photo);
  const auto load = [file = sources.find(photo.file)](AssetCache& assets, const AssetRequest& request) {
    return assets.texture(file, {}, request);
  };
  loads.add<TextureImage>(photo.file, load).push_back(&settings.photo);
}

void TestForm::read_into(Json json, TestSettings& test) { Record<TestKeys>{}.read_into(json, test); }
JsonObject TestForm::schema(SchemaDefinitions& definitions) { return Record<TestKeys>{}.schema(definitions); }

}  // namespace tessera::form
