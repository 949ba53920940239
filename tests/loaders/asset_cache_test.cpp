#include <doctest/doctest.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "assets/mesh_access.hpp"
#include "assets/texture_image.hpp"
#include "base/thread_pool.hpp"
#include "support/error_text.hpp"
#include "support/scratch_folder.hpp"
#include "tessera/assets.hpp"

namespace tessera {
namespace {

constexpr std::string_view kGreyPgm = "P5 2 2 255\nabcd";

// A cache with a loader of its own, for models whose whole text is the name of a texture.
struct CacheFixture {
  test::ScratchFolder folder;
  std::atomic<int> loads = 0;
  std::string warnings;
  AssetRequest request{.warn = [this](const Diagnostic& warning) { warnings += describe(warning, "warning") + "\n"; }};
  AssetCache cache;

  explicit CacheFixture(size_t capacity = size_t{1} << 30) : cache({make_thread_pool(2), capacity}) {
    cache.register_loader(".Tri", [this](ModelSource& source) {
      ++loads;
      std::this_thread::yield();
      Material material;
      material.texture.image = source.texture(source.bytes(), {source.path().string(), 1}, {});
      return MeshData{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                      .indices = {0, 1, 2},
                      .sections = {{.index_count = 3, .material = 0, .node = 0}},
                      .materials = {{"skin", material}},
                      .nodes = {"only"}};
    });
  }

  std::shared_ptr<const TextureImage> texture_named(const std::string& name) {
    warnings.clear();
    const std::filesystem::path model = folder.write("model/" + std::to_string(loads) + ".tri", name);
    return cache.mesh(model, {}, request)->parts.at(0).material->texture.image;
  }
};

TEST_CASE("a model that is larger than the cache is read once for all of its nodes' meshes") {
  CacheFixture fixture(1);
  fixture.folder.write("a.pgm", kGreyPgm);
  const std::filesystem::path model = fixture.folder.write("a.tri", "a.pgm");
  for (const char* const node : {"only", "o*", "on*"}) fixture.cache.mesh(model, {.node = node});
  CHECK(fixture.loads == 1);
}

TEST_CASE_FIXTURE(CacheFixture, "a model is read once however many threads ask, and each of them hears its warnings") {
  const std::filesystem::path model = folder.write("a.TRI", "absent.png");
  std::array<std::shared_ptr<const Mesh>, 16> meshes;
  std::atomic<int> heard = 0;
  ThreadPool askers(4);
  askers.for_each(meshes.size(), [&](size_t i, int) {
    meshes[i] = cache.mesh(i % 2 == 0 ? model : folder / "./a.TRI", {}, {.warn = [&](const Diagnostic&) { ++heard; }});
  });
  CHECK(loads == 1);
  CHECK(heard == 16);
  CHECK(std::ranges::count(meshes, meshes[0]) == 16);
  CHECK(cache.files_read().size() == 1);
}

TEST_CASE_FIXTURE(CacheFixture, "options make another asset, and so does a changed file") {
  const std::filesystem::path image = folder.write("a.pgm", kGreyPgm);
  const auto texture = cache.texture(image);
  CHECK(cache.texture(image) == texture);
  CHECK(cache.texture(image, {.kind = TexelKind::data}) != texture);
  CHECK(cache.texture(image, {.key_color = Rgba8{}}) != texture);
  folder.write("a.pgm", "P5 1 1 255\na");
  CHECK(cache.texture(image)->width[0] == 1);

  const std::filesystem::path model = folder.write("a.tri", "a.pgm");
  CHECK(cache.mesh(model, {.node = "only"}) != cache.mesh(model, {.node = "o*"}));
  CHECK(loads == 1);
  CHECK(cache.mesh(model, {.fit = 4})->bounds.size().x == 4);
  CHECK(cache.mesh(model)->parts[0].material->texture.image == cache.texture(image));
}

TEST_CASE("the assets unused the longest are let go first") {
  CacheFixture fixture(250'000);
  const auto load = [&](const char* name) -> std::weak_ptr<const TextureImage> {
    return fixture.cache.texture(fixture.folder / name);
  };
  for (const char* name : {"a", "b", "c"})
    fixture.folder.write(name, "P5 96 96 255\n" + std::string(size_t{96} * 96, 'x'));
  const auto a = load("a");
  const auto b = load("b");
  load("a");
  const auto c = load("c");
  CHECK_FALSE(a.expired());
  CHECK(b.expired());
  CHECK_FALSE(c.expired());
}

TEST_CASE_FIXTURE(CacheFixture,
                  "a model's files are found as other machines spell them, with a warning for each guess") {
  const auto beside = cache.texture(folder.write("model/wood.pgm", kGreyPgm));
  const auto below = cache.texture(folder.write("model/maps/oak.pgm", kGreyPgm));
  CHECK(texture_named(".\\maps\\oak.pgm") == below);
  CHECK(warnings.empty());
  CHECK(texture_named("Maps/OAK.pgm") == below);
  CHECK_MENTIONS(warnings, "letter case");
  for (const char* name : {"D:\\art\\v2\\WOOD.pgm", "/absent/art/wood.pgm", "maps/wood.pgm"}) {
    CHECK(texture_named(name) == beside);
    CHECK_MENTIONS(warnings, "model/wood.pgm\" in its place");
  }
  CHECK(texture_named("C:\\project\\maps\\oak.pgm") == below);
  CHECK(texture_named("elm.pgm") == nullptr);
  CHECK_MENTIONS(warnings, ".tri:1: warning: cannot find");
  CHECK(texture_named(std::string("wood.pgm\0.png", 13)) == nullptr);
}

TEST_CASE_FIXTURE(CacheFixture, "nothing outside the asset root is read, nor anything but a regular file") {
  const std::filesystem::path outside = folder.write("private/plan.pgm", kGreyPgm);
  folder.write("model/own.pgm", kGreyPgm);
  std::filesystem::create_symlink(outside, folder / "model/link.pgm");
  std::filesystem::create_symlink("own.pgm", folder / "model/alias.pgm");
  REQUIRE(mkfifo((folder / "model/pipe.pgm").c_str(), 0600) == 0);
  request.root = folder / "model";
  for (const char* name : {"../private/plan.pgm", "../PRIVATE/plan.pgm", outside.c_str(), "link.pgm"}) {
    CHECK(texture_named(name) == nullptr);
    CHECK_MENTIONS(warnings, "--asset-root");
  }
  CHECK_REFUSED(cache.texture(outside, {}, request), "--asset-root");
  CHECK(std::ranges::count(cache.files_read(), "plan.pgm", &std::filesystem::path::filename) == 0);
  CHECK(texture_named("alias.pgm") != nullptr);
  CHECK(texture_named("pipe.pgm") == nullptr);
  CHECK_MENTIONS(warnings, "not a regular file");

  const std::filesystem::path model = folder.write("model/shared.tri", "link.pgm");
  CHECK(cache.mesh(model)->parts[0].material->texture);
  CHECK_FALSE(cache.mesh(model, {}, request)->parts[0].material->texture);
}

TEST_CASE_FIXTURE(CacheFixture, "a missing file has no place of its own, and a bad one is its own place") {
  CHECK(test::error_text([&] { cache.mesh(folder / "absent.obj"); }).starts_with("error: cannot find"));
  CHECK_REFUSED(cache.mesh(folder.write("a.tri", "")), "a.tri: error: the file is empty");
  CHECK_REFUSED(cache.mesh(folder.write("b.tri", "version https://git-lfs.github.com/spec/v1")),
                "b.tri: error: this is a Git LFS");
  CHECK_REFUSED(cache.mesh(folder.write("c.fbx", "x")), "\".stl\" or \".tri\"");
  folder.write("model/cut.pgm", kGreyPgm.substr(0, 13));
  CHECK_REFUSED(texture_named("cut.pgm"), "cut.pgm: error: the image is cut short");
  CHECK_REFUSED(cache.terrain(folder.write("dot.pgm", "P5 1 1 255\na"), glm::dvec3(1)), "dot.pgm: error");
}

TEST_CASE_FIXTURE(CacheFixture, "a handler that throws doesn't spoil the asset for others") {
  const std::filesystem::path model = folder.write("a.tri", "absent.png");
  CHECK_REFUSED(cache.mesh(model, {}, {.warn = [](const Diagnostic& warning) { throw Error(warning.message); }}),
                "absent.png");
  CHECK(cache.mesh(model) != nullptr);
  CHECK(loads == 1);
}

TEST_CASE_FIXTURE(CacheFixture, "terrains and skies come from images, in any letter case") {
  folder.write("hills.pgm", "P2 2 2 65535 0 1 40000 65535 ");
  const auto terrain = cache.terrain(folder / "Hills.PGM", {1, 65535, 1}, request);
  CHECK_MENTIONS(warnings, "letter case");
  const auto height = [&](int column, int row) {
    return terrain->origin.y + grid_position(*terrain->grid, column, row).y;
  };
  CHECK(height(1, 0) == doctest::Approx(1).epsilon(0.01));
  CHECK(height(0, 1) == doctest::Approx(40000));

  std::array<std::filesystem::path, 6> faces;
  faces.fill(folder / "hills.pgm");
  CHECK(cache.sky(faces)->width == 2);
  CHECK(cache.sky(faces) == cache.sky(faces));
  CHECK(cache.sky(folder.write("wide.pgm", "P5 2 1 255\nab"))->layout == SkyLayout::panorama);
}

}  // namespace
}  // namespace tessera
