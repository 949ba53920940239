#include "scene/sky.hpp"

#include <algorithm>
#include <array>

#include "assets/sky_builder.hpp"
#include "base/text.hpp"
#include "scene/record.hpp"

namespace tessera::form {
namespace {

constexpr size_t kSkyFaces = 6;

enum class SkyPreset { studio };
constexpr auto kPresetWords = std::to_array<std::string_view>({"studio"});

struct SkyDefinition : Skybox {
  Json file;
  std::vector<Json> faces;
  std::optional<SkyPreset> preset;
};

struct SkyLighting {
  static constexpr auto kWords = std::to_array<std::string_view>({"all"});

  static void read_into(Json json, Skybox& skybox) {
    skybox.lights_phong = json.is(JsonType::string) && equal_ignoring_case(json.text(), kWords[0]);
    if (!skybox.lights_phong && !json.is(JsonType::boolean)) expected(json, R"(true, false or "all")");
    skybox.lighting = skybox.lights_phong || Flag::read(json);
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Flag::schema(definitions), words_schema(kWords)});
  }
};

struct FaceNames {
  static void read_into(Json json, std::vector<Json>& faces) {
    expect_list(json, kSkyFaces, "files: right, left, top, bottom, front and back");
    List<FileName>{}.read_into(json, faces);
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return list_schema(FileName::schema(definitions), kSkyFaces, kSkyFaces);
  }
};

struct SkyKeys {
  static std::string_view noun() { return "a skybox"; }

  static void list(auto& key) {
    key("faces", &SkyDefinition::faces, FaceNames{},
        "Six square images of one size: right, left, top, bottom, front and back.");
    key("file", &SkyDefinition::file, FileName{}, "A 4:3 cross or a 2:1 panorama, in place of `faces`.");
    key("preset", &SkyDefinition::preset, Choice<SkyPreset>{kPresetWords}, "A built-in sky, in place of either.");
    key("lighting", kItself, SkyLighting{},
        "Whether the sky also lights `pbr` materials; `all` lights `phong` ones too. Default false.");
    key("visible", &Skybox::visible, Flag{}, "False leaves only its light. Default true.");
    key("rotation", &Skybox::rotation, Number{}, "Degrees about +Y. Default 0.");
    key("intensity", &Skybox::intensity, Number{rule::kIntensity}, "Multiplies its picture and its light. Default 1.");
    key("follow_camera", &Skybox::follow_camera, Flag{}, "True turns it with the camera. Default false.");
  }

  static void finish(Json json, const SkyDefinition& sky) {
    refuse_together(json, "file", {"faces", "preset"});
    refuse_together(json, "faces", {"preset"});
    if (!sky.file && sky.faces.empty() && !sky.preset && !sky.image)
      json.fail(R"(a skybox needs the key "faces", "file" or "preset")");
  }
};

template <typename Files>
AssetLoads::Load<SkyImage> sky_load(Files files) {
  return [files](AssetCache& assets, const AssetRequest& request) { return assets.sky(files, request); };
}

AssetLoads::Load<SkyImage> unfolded_load(Json name, SceneSources& sources) {
  const SampleGrid* const samples = sources.image_array(name);
  if (samples == nullptr) return sky_load(sources.find(name));
  return [samples](AssetCache& assets, const AssetRequest& /*request*/) {
    return make_unfolded_sky({*samples}, *assets.threads());
  };
}

AssetLoads::Load<SkyImage> faces_load(const std::vector<Json>& names, SceneSources& sources) {
  if (std::ranges::none_of(names, [&](Json name) { return sources.image_array(name) != nullptr; })) {
    std::array<std::filesystem::path, kSkyFaces> files;
    std::ranges::transform(names, files.begin(), [&](Json name) { return sources.find(name); });
    return sky_load(files);
  }
  std::array<SkyPicture, kSkyFaces> faces;
  std::ranges::transform(names, faces.begin(), [&](Json name) {
    const SampleGrid* const samples = sources.image_array(name);
    if (samples == nullptr) name.fail("a sky's faces must be all files or all arrays");
    return SkyPicture{*samples};
  });
  return
      [faces](AssetCache& assets, const AssetRequest& /*request*/) { return make_cube_sky(faces, *assets.threads()); };
}

}  // namespace

void SkyForm::read_into(Json json, Skybox& skybox) const {
  // A look's sky is there already. Another image in its place keeps only its way of lighting.
  const bool is_another = json.is(JsonType::object) && (json.find("file") || json.find("faces"));
  SkyDefinition sky{is_another ? Skybox{.lighting = skybox.lighting, .lights_phong = skybox.lights_phong} : skybox};
  Record<SkyKeys>{}.read_into(json, sky);
  skybox = static_cast<const Skybox&>(sky);
  if (sky.preset) skybox.image = studio_sky();
  if (!is_another) return;
  loads
      ->add(json, sky.file ? unfolded_load(sky.file, *sources) : faces_load(sky.faces, *sources), "",
            sky.file ? sky.file : json.find("faces"))
      .push_back(&skybox.image);
}

JsonObject SkyForm::schema(SchemaDefinitions& definitions) {
  const auto has = [](std::string_view a, std::string_view b) { return JsonObject{{"required", JsonArray{a, b}}}; };
  const JsonArray clashes{has("faces", "file"), has("faces", "preset"), has("file", "preset")};
  return Record<SkyKeys>{}.schema(definitions).add("minProperties", 1).add("not", JsonObject{{"anyOf", clashes}});
}

}  // namespace tessera::form
