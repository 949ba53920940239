#include "tessera/golden.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <sstream>

#include "golden/diff_picture.hpp"
#include "golden/golden_file.hpp"
#include "support/scratch_folder.hpp"

namespace tessera {
namespace {

struct CubeProject : test::ScratchFolder {
  CubeProject() { scene.objects.push_back({.name = "crate", .mesh = make_shape(Shape::cube), .material = paint}); }

  GoldenResult check(const GoldenOptions& options = {}) {
    return check_golden(renderer, scene, *this / "golden/room.png", options);
  }

  std::shared_ptr<Material> paint = std::make_shared<Material>();
  Scene scene{.image = {.width = 24, .height = 16}, .camera = {.position = glm::dvec3(1, 1, 3)}};
  Renderer renderer{{.threads = make_thread_pool(1)}};
};

TEST_CASE_FIXTURE(CubeProject, "one call checks a scene, updates its golden and explains a failure") {
  CHECK_FALSE(check({.update = false}));
  CHECK_FALSE(exists(*this / "golden"));
  CHECK(check({.update = true}).golden_written);
  CHECK(check());
  CHECK(check().actual == read_image(*this / "golden/room.png"));

  paint->color = {1, 0, 0};
  const GoldenResult result = check({.reports = *this / "reports"});
  CHECK_FALSE(result);
  CHECK(result.diff.at(12, 8) == kDifferentColor);
  CHECK(result.diff == read_image(*this / "reports/room/pictures/room.diff.png"));
  CHECK(result.comparison->different_pixels > 0);
  CHECK(result.json.find(R"("status":"failed")") != std::string::npos);
  std::ostringstream printed;
  printed << result;
  CHECK(printed.str().starts_with("failed    room: "));
  CHECK(printed.str().find("the material of crate changed: color #ffffff -> #ff0000") != std::string::npos);
  CHECK(check({.tolerances = {.levels = 255}}));

  setenv("TESSERA_UPDATE", "1", 1);
  CHECK_FALSE(check({.update = false}));
  CHECK(check().golden_written);
  unsetenv("TESSERA_UPDATE");
  CHECK(check());
}

TEST_CASE_FIXTURE(CubeProject, "a failed pick fails the check, and bad input throws") {
  scene.test.picks = {{{0, 0}, "crate"}};
  CHECK_FALSE(check({.update = true}));
  CHECK_THROWS_AS(check_golden(renderer, scene, *this / "room.jpg"), Error);
  scene.objects.clear();
  CHECK_THROWS_AS(check(), Error);
}

TEST_CASE_FIXTURE(CubeProject, "a scene record survives being written again, and is refused when cut short") {
  REQUIRE(check({.update = true}));
  const std::string file = read("golden/room.png");
  const std::string bytes = encode_scene_record(find_scene_record(file, find_id_chunk(file).value()).value());
  CHECK(file.find(bytes) != std::string::npos);
  for (size_t size = 0; size < bytes.size(); ++size) CHECK_FALSE(parse_scene_record(bytes.substr(0, size)));
}

}  // namespace
}  // namespace tessera
