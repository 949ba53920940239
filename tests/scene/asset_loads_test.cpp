// When a scene's images are counted and decoded.
#include <doctest/doctest.h>

#include "assets/mesh.hpp"
#include "assets/texture_image.hpp"
#include "support/error_text.hpp"
#include "support/scratch_folder.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::test {
namespace {

struct ImageLoadsFixture {
  // Only decoding finds the fault in either. The second claims 2^28 pixels.
  static constexpr std::string_view kBroken = "P5 2 2 9\nabcd", kHuge = "P5 16384 16384 255\nabcd";
  static constexpr std::string_view kSound = "P5 2 2 255\nabcd";

  ScratchFolder folder;
  AssetCache assets{{make_thread_pool(2)}};

  Scene load(const std::string& text, const LoadOptions& options = {}) {
    return load_scene(folder.write("scene.json", text), assets, options);
  }

  // A model with a triangle for each of `count` images.
  std::filesystem::path write_model(const std::string& name, int count, std::string_view image) const {
    std::string model = "mtllib " + name + ".mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n", library;
    for (int i = 0; i < count; ++i) {
      const std::string part = name + std::to_string(i);
      folder.write(part + ".pgm", image);
      library.append("newmtl ").append(part).append("\nmap_Kd ").append(part).append(".pgm\n");
      model.append("o ").append(part).append("\nusemtl ").append(part).append("\nf 1 2 3\n");
    }
    folder.write(name + ".mtl", library);
    return folder.write(name + ".obj", model);
  }
};

TEST_CASE_FIXTURE(ImageLoadsFixture,
                  "a handler hears of an advisory, but makes it an error only if that is asked for") {
  assets.register_loader(".tri", [](ModelSource& source) {
    source.warn(advisory({}, "the fur is not drawn"));
    return MeshData{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}};
  });
  const std::filesystem::path model = folder.write("a.tri", "fur");
  int heard = 0;
  LoadOptions options{.warn = [&](const Diagnostic& warning) {
    ++heard;
    throw Error(warning.place, warning.message);
  }};
  CHECK(assets.mesh(model, {}, {.warn = options.warn}) != nullptr);
  CHECK(load_scene(model, assets, options).objects.size() == 1);
  CHECK(heard == 2);
  options.advisories_may_fail = true;
  CHECK_REFUSED(load_scene(model, assets, options), "a.tri: error: the fur is not drawn");
}

TEST_CASE_FIXTURE(ImageLoadsFixture, "too many texels in a model or a scene are refused before any is decoded") {
  CHECK_REFUSED(assets.mesh(write_model("full", 16, kHuge)), "full0.pgm: error: the image is cut short");
  CHECK_REFUSED(assets.mesh(write_model("over", 17, kHuge)),
                "over.obj: error: the 17 textures so far have 4563402752 texels, past the limit of 4294967296");

  write_model("half", 8, kHuge);
  folder.write("one.pgm", kSound);
  CHECK_REFUSED(load(R"({"objects": [{"mesh": "half.obj"}, {"mesh": "full.obj"}]})"),
                "/objects/1/mesh: the 24 textures");
  CHECK_REFUSED(load(R"({"objects": [{"mesh": "full.obj", "material": {"texture": "one.pgm"}}]})"), "the 17 textures");
  // An image counts once however often it is used.
  CHECK_REFUSED(load(R"({"objects": [{"mesh": "full.obj"}, {"mesh": {"file": "full.obj", "node": "full3"}}]})"),
                "cut short");
}

TEST_CASE_FIXTURE(ImageLoadsFixture, "a broken image is reported in its turn, and read again once it is mended") {
  write_model("a", 1, kBroken);
  folder.write("empty.obj", "");
  const std::string scene = R"({"objects": [{"mesh": {"file": "a.obj", "node": "a0"}}]})";
  CHECK_REFUSED(load(R"({"objects": [{"mesh": "a.obj"}, {"mesh": "empty.obj"}]})"), "a0.pgm");
  CHECK_REFUSED(load(R"({"objects": [{"mesh": "empty.obj"}, {"mesh": "a.obj"}]})"), "empty.obj");
  CHECK_REFUSED(load(scene), "a0.pgm");
  folder.write("a0.pgm", kSound);
  CHECK(load(scene).objects[0].mesh->parts[0].material->texture.image->finest_ready_level() == 0);
}

TEST_CASE_FIXTURE(ImageLoadsFixture, "for coverage alone, only the images that can cut out are decoded") {
  folder.write("broken.pgm", kBroken);
  write_model("a", 1, kBroken);
  const LoadOptions coverage{.coverage_only = true};
  const auto cube = [](const std::string& material) {
    return R"({"objects": [{"mesh": "cube", "material": )" + material + "}]}";
  };
  for (const std::string& scene :
       {cube(R"({"texture": "broken.pgm"})"), cube(R"({"normal_map": "broken.pgm", "opacity": 0.5})"),
        std::string(R"({"objects": [{"mesh": "a.obj"}]})"), std::string(R"({"skybox": {"file": "broken.pgm"}})")}) {
    CHECK_NOTHROW(load(scene, coverage));
    CHECK_REFUSED(load(scene), "maximum");
  }
  for (const std::string& scene :
       {cube(R"({"texture": "broken.pgm", "alpha_cutoff": 0.5})"), cube(R"({"texture": "broken.pgm", "blend": "add"})"),
        cube(R"({"texture": {"file": "broken.pgm", "key_color": "#000"}})"),
        std::string(R"({"objects": [{"children": [{"mesh": "a.obj", "override": {"opacity": 0.5}}]}]})"),
        std::string(R"({"sprites": [{"rect": [0, 0, 9, 9], "texture": "broken.pgm"}]})")}) {
    CHECK_REFUSED(load(scene, coverage), "maximum");
  }
}

}  // namespace
}  // namespace tessera::test
