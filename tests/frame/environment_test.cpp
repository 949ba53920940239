// The sky's settings, and what a camera frames.
#include <doctest/doctest.h>

#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

/// Red on the right (+X), and black everywhere else.
std::shared_ptr<const SkyImage> red_wall() {
  Image red(8, 8);
  Image black(8, 8);
  for (int i = 0; i < 64; ++i) {
    red.at(i % 8, i / 8) = {255, 0, 0, 255};
    black.at(i % 8, i / 8) = {0, 0, 0, 255};
  }
  return make_sky_image({red, black, black, black, black, black});
}

/// A square of points, `side` by `side`, from -1 to 1.
MeshData point_grid(int side) {
  MeshData data;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    data.positions.emplace_back(i % side * 2.0 / (side - 1) - 1, row * 2.0 / (side - 1) - 1, 0);
  }
  return data;
}

Object cloud_of(MeshData data) {
  for (uint32_t i = 0; i < data.positions.size(); ++i) data.indices.push_back(i);
  data.sections = {{.topology = Topology::points, .index_count = static_cast<uint32_t>(data.indices.size())}};
  return {.name = "cloud", .mesh = make_mesh(std::move(data))};
}

}  // namespace

TEST_CASE("an even sky lights Phong as an ambient light does, if it is told to") {
  Scene scene = flat_scene({shape(Shape::sphere, "", {0, 0, 0}, 3)});
  scene.objects[0].material = std::make_shared<Material>(Material{.color = {0.9F, 0.5F, 0.2F}, .specular = Color(1)});
  scene.lights = {{.type = LightType::ambient, .intensity = 0.5F}};
  Renderer renderer;
  const Image ambient = renderer.render(scene);
  scene.lights->clear();
  scene.skybox = {.image = plain_sky({255, 255, 255, 255}), .lighting = true, .visible = false, .intensity = 0.5F};
  CHECK(renderer.render(scene).at(16, 16) == Rgba8{0, 0, 0, 255});
  scene.skybox->lights_phong = true;
  const Image sky = renderer.render(scene);
  for (int x = 0; x < 32; ++x) CHECK(std::abs(sky.at(x, 16).g - ambient.at(x, 16).g) <= 1);
}

TEST_CASE("a sky turns as an object does, with its light, or with the camera") {
  Scene scene = flat_scene({shape(Shape::sphere)});
  scene.lights.emplace();
  scene.skybox = {.image = red_wall(), .lighting = true, .lights_phong = true};
  Renderer renderer;
  const Image unturned = renderer.render(scene);
  CHECK(unturned.at(1, 16).r == 0);
  CHECK(unturned.at(19, 16).r > unturned.at(12, 16).r + 100);

  scene.skybox->rotation = 90;  // +X goes to -Z, behind the sphere.
  scene.skybox->intensity = 0.5F;
  const Image turned = renderer.render(scene);
  CHECK(turned.at(1, 16).r == 188);
  CHECK(turned.at(16, 16).r < 10);

  scene.skybox = {.image = red_wall(), .lighting = true, .lights_phong = true, .follow_camera = true};
  scene.camera.position = {0, 0, -10};
  CHECK(std::abs(renderer.render(scene).at(19, 16).r - unturned.at(19, 16).r) <= 2);
}

TEST_CASE("a camera frames only what its terms match") {
  Scene scene{.image = {.width = 32, .height = 32}, .objects = {shape(Shape::cube, "hero")}};
  Renderer renderer;
  const Image alone = renderer.render(scene);
  scene.objects.push_back(shape(Shape::cube, "far", {0, 50, 0}));
  CHECK(renderer.render(scene) != alone);
  scene.camera.frame = match_terms({"name:hero"});
  CHECK(renderer.render(scene) == alone);
  scene.camera.frame = match_terms({"name:nobody"});
  CHECK_THROWS_WITH_AS(renderer.render(scene), doctest::Contains("/camera/frame"), Error);
}

TEST_CASE("splats are round, close the gaps of their cloud, and can be picked") {
  Scene scene = flat_scene({cloud_of(point_grid(9))});
  scene.image = {.width = 128, .height = 128, .splats = true};
  Renderer renderer;
  const IdMap ids = Inspector(renderer, scene).ids();
  int holes = 0;
  for (int i = 0; i < 64 * 64; ++i) holes += ids.ids.at(32 + i % 64, 32 + i / 64) == 0 ? 1 : 0;
  CHECK(holes == 0);
  const Rect box = ids.legend.at(0).box;
  CHECK(box.width < 64 + 3 * 8);
  CHECK(ids.ids.at(box.x, 32) != 0);
  CHECK(ids.ids.at(box.x + 1, box.y + 1) == 0);
}

TEST_CASE("with splats, framing ignores strays") {
  MeshData points = point_grid(30);
  Scene scene{.image = {.width = 32, .height = 32, .splats = true}, .objects = {cloud_of(points)}};
  Renderer renderer;
  const auto width = [&] { return Inspector(renderer, scene).ids().legend.at(0).box.width; };
  const int clean = width();
  points.positions.emplace_back(0, 500, 0);
  scene.objects = {cloud_of(points)};
  CHECK(width() == clean);
  CHECK(clean > 20);
}

}  // namespace tessera::test
