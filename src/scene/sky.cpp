#include "scene/sky.hpp"

#include <algorithm>
#include <array>

#include "scene/record.hpp"

namespace tessera::form {
namespace {

constexpr size_t kSkyFaces = 6;

struct SkyDefinition {
  Json file;
  std::vector<Json> faces;
  bool lighting = false;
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
    key("lighting", &SkyDefinition::lighting, Flag{}, "Whether the sky also lights `pbr` materials. Default false.");
  }

  static void finish(Json json, const SkyDefinition& sky) {
    refuse_together(json, "file", {"faces"});
    if (!sky.file && sky.faces.empty()) json.fail(R"(a skybox needs the key "faces" or "file")");
  }
};

template <typename Files>
AssetLoads::Load<SkyImage> sky_load(Files files) {
  return [files](AssetCache& assets, const AssetRequest& request) { return assets.sky(files, request); };
}

}  // namespace

void SkyForm::read_into(Json json, Skybox& skybox) const {
  SkyDefinition sky;
  Record<SkyKeys>{}.read_into(json, sky);
  skybox.lighting = sky.lighting;
  std::array<std::filesystem::path, kSkyFaces> faces;
  std::ranges::transform(sky.faces, faces.begin(), [&](Json name) { return sources->find(name); });
  loads->add(json, sky.file ? sky_load(sources->find(sky.file)) : sky_load(faces)).push_back(&skybox.image);
}

JsonObject SkyForm::schema(SchemaDefinitions& definitions) {
  const auto needs = [](std::string_view name) { return JsonObject{{"required", JsonArray{name}}}; };
  return Record<SkyKeys>{}.schema(definitions).add("oneOf", JsonArray{needs("faces"), needs("file")});
}

}  // namespace tessera::form
