// Picks, buffers and rays, held against one another and against geometry.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "base/thread_pool.hpp"
#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

Scene random_opaque_scene(Dice& dice) {
  Scene scene{.image = {.width = 71, .height = 45}};
  scene.camera = {.position = glm::normalize(dice.point(-1, 1)) * 7.0, .target = dice.point(-0.5, 0.5), .height = 5};
  if (dice.below(2) == 0) scene.camera.projection = Projection::orthographic;
  for (int i = 0; i < 12; ++i) {
    const auto kind = static_cast<Shape>(dice.below(7));
    Object object = shape(kind, "", dice.point(-1.5, 1.5));
    object.rotation = dice.point(0, 360);
    object.scale = dice.point(0.5, 2);
    if (dice.below(4) == 0) object.scale.x *= -1;
    object.raster.cull = kind == Shape::quad || kind == Shape::plane ? Cull::none : static_cast<Cull>(dice.below(3));
    object.pickable = dice.below(6) != 0;
    scene.objects.push_back(std::move(object));
  }
  return scene;
}

Scene random_mixed_scene(Dice& dice) {
  Scene scene = random_opaque_scene(dice);
  scene.image.samples = dice.below(2) == 0 ? 1 : 4;
  if (dice.below(2) == 0) scene.camera.near = 6;
  if (dice.below(2) == 0) scene.skybox = Skybox{plain_sky({9, 9, 99, 255})};
  for (Object& object : scene.objects) {
    const std::shared_ptr<Material> material = unlit(dice.point(0, 1), dice.below(3) == 0 ? 0.5F : 1);
    if (dice.below(3) == 0) material->texture = half_clear_texture();
    if (dice.below(3) == 0) material->alpha_cutoff = 0.25F;
    object.material = material;
    object.queue = std::array{"", "", "init", "wall", "final"}[dice.below(5)];
    if (dice.below(3) == 0) object.depth = static_cast<DepthMode>(dice.below(4));
    if (dice.below(3) == 0)
      object.raster = {.fill = static_cast<Fill>(dice.below(3)), .line_width = 2, .point_size = 3};
  }
  scene.sprites = {{.rect = {dice.between(0, 50), dice.between(0, 30), 14, 9}, .texture = half_clear_texture()}};
  return scene;
}

std::vector<glm::ivec2> every_pixel(const Scene& scene) {
  std::vector<glm::ivec2> pixels;
  for (int y = 0; y < scene.image.height; ++y) {
    for (int x = 0; x < scene.image.width; ++x) pixels.emplace_back(x, y);
  }
  return pixels;
}

bool is_clear_of_edges(const Hit& hit) {
  return std::min({hit.barycentric.x, hit.barycentric.y, hit.barycentric.z}) > 0.02;
}

}  // namespace

TEST_CASE("at every pixel the pick equals the buffers, and its position projects back onto the pixel's centre") {
  Renderer renderer({.threads = std::make_shared<ThreadPool>(3, 11)});
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const Scene scene = random_mixed_scene(dice);
    Inspector inspector(renderer, scene);
    const IdMap map = inspector.ids();
    const PixelMap<int32_t> triangles = inspector.triangles();
    const std::vector<glm::ivec2> pixels = every_pixel(scene);
    const std::vector<std::optional<Hit>> hits = inspector.pick(pixels);
    CHECK(map.legend.size() >= 3);

    int wrong = 0;
    double worst_pixel = 0, worst_normal = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
      const Hit hit = hits[i].value_or(Hit{});
      if (hit.id != map.ids.values[i] || hit.triangle != triangles.values[i]) ++wrong;
      if (i % 29 == 0 && picked(inspector, pixels[i]) != hit.object) ++wrong;
      if (!hits[i]) continue;
      const glm::dvec3 seen = hit.object == "Sprite1" ? hit.position : inspector.project(hit.position);
      worst_pixel = std::max(worst_pixel, glm::distance(seen, {glm::dvec2(pixels[i]) + 0.5, hit.depth}));
      worst_normal = std::max(worst_normal, std::abs(glm::length(hit.normal) - 1));
    }
    CHECK(wrong == 0);
    CHECK(worst_pixel < 1e-9);
    CHECK(worst_normal < 1e-12);
  }
}

TEST_CASE("in opaque scenes, away from edges, the pick is the ray's first hit") {
  Renderer renderer;
  for (int seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    Dice dice(100 + seed);
    const Scene scene = random_opaque_scene(dice);
    Inspector inspector(renderer, scene);
    const std::vector<glm::ivec2> pixels = every_pixel(scene);
    const std::vector<std::optional<Hit>> picks = inspector.pick(pixels);
    int compared = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
      const std::vector<Hit> all = inspector.pick_all(pixels[i]);
      REQUIRE(std::ranges::is_sorted(all, {}, &Hit::distance));
      const std::optional<Hit>& pick = picks[i];
      if (!pick || !is_clear_of_edges(*pick)) continue;
      REQUIRE_FALSE(all.empty());
      // Snapping can swap two surfaces right where they cut through each other.
      if (!is_clear_of_edges(all[0]) || (all[0].id != pick->id && std::abs(all[0].depth - pick->depth) < 1e-3))
        continue;
      ++compared;
      REQUIRE((all[0].id == pick->id && all[0].triangle == pick->triangle));
      REQUIRE(glm::distance(all[0].position, pick->position) + glm::distance(all[0].normal, pick->normal) +
                  glm::distance(all[0].uv, pick->uv) <
              1e-8);
    }
    CHECK(compared > 300);
  }
}

TEST_CASE("explain ends in the picture's colour, and its last fragment is what is seen") {
  Renderer renderer;
  for (int seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    Dice dice(200 + seed);
    const Scene scene = random_opaque_scene(dice);
    const Image picture = renderer.render(scene);
    Inspector inspector(renderer, scene);
    const IdMap map = inspector.ids(Unpickable::included);
    for (int i = 0; i < 12; ++i) {
      const glm::ivec2 pixel{20 + dice.below(30), 10 + dice.below(25)};
      const Explanation explanation = inspector.explain(pixel);
      CHECK(explanation.color == picture.at(pixel.x, pixel.y));
      uint32_t last_drawn = 0;
      for (const PixelEvent& event : explanation.events)
        last_drawn = event.outcome == Outcome::drawn ? event.id : last_drawn;
      CHECK(last_drawn == map.ids.at(pixel.x, pixel.y));
      if (!explanation.events.empty()) CHECK(explanation.events.back().color_after == explanation.color);
    }
  }
}

TEST_CASE("depth matches geometry to 1 part in 100,000, in both projections, with and without planes") {
  Renderer renderer;
  for (int variant = 0; variant < 12; ++variant) {
    CAPTURE(variant);
    const bool perspective = variant % 2 == 0;
    const double unit = std::array{1.0, 1e-6, 1e9}[variant / 4];
    Scene scene{.image = {.width = 64, .height = 48},
                .camera = {.position = glm::dvec3(0, 0, 5 * unit), .fov = 90, .height = 6 * unit}};
    if (!perspective) scene.camera.projection = Projection::orthographic;
    if (variant % 4 >= 2) std::tie(scene.camera.near, scene.camera.far) = std::pair(0.01 * unit, 1e5 * unit);
    scene.objects = {shape(Shape::quad, "slope", {0, 0, 0}, 1000 * unit)};
    scene.objects[0].rotation.x = -40;
    scene.objects[0].pickable = false;
    scene.sprites = {{.rect = {0, 0, 64, 48}}};

    // The plane is z = -y tan 40, and the camera looks down -Z.
    Inspector inspector(renderer, scene);
    const PixelMap<float> depth = inspector.depth();
    const double slope = std::tan(glm::radians(40.0));
    double worst = 0;
    for (const glm::ivec2& pixel : every_pixel(scene)) {
      const double up = (24 - (pixel.y + 0.5)) / 24;
      const double expected = unit * (perspective ? 5 / (1 - up * slope) : 5 + 3 * up * slope);
      worst = std::max(worst, std::abs(depth.at(pixel.x, pixel.y) / expected - 1));
    }
    CHECK(worst < 1e-6);
    CHECK(glm::distance(glm::dvec3(inspector.normals().at(9, 9)), glm::normalize(glm::dvec3(0, slope, 1))) < 1e-6);
  }
}

TEST_CASE("no ray slips between triangles, even through their edges and corners") {
  Dice dice(5);
  constexpr int kSide = 40;
  std::vector<float> heights(size_t{kSide} * kSide);
  for (float& height : heights) height = static_cast<float>(dice.below(8)) / 64;
  const Scene scene{.camera = {.position = glm::dvec3(3, 7, 1)},
                    .objects = {{.mesh = make_terrain(heights, kSide, kSide, {kSide - 1, 1, kSide - 1})}}};
  Renderer renderer;
  Inspector inspector(renderer, scene);
  const auto vertex = [&](int column, int row) {
    return glm::dvec3(column - 19.5, heights[row * kSide + column], row - 19.5);
  };
  for (int i = 0; i < 3000; ++i) {
    const int column = 2 + dice.below(kSide - 4);
    const int row = 2 + dice.below(kSide - 4);
    const glm::dvec3 other =
        std::array{vertex(column + 1, row), vertex(column, row + 1), vertex(column - 1, row + 1)}[i % 3];
    const glm::dvec3 aim = glm::mix(vertex(column, row), other, i % 2 == 0 ? 0 : dice.between(0, 1));
    const glm::dvec3 origin = aim + dice.point(-5, 5) + glm::dvec3(0, i % 5 == 0 ? -20 : 20, 0);
    const std::vector<Hit> hits = inspector.cast({origin, aim - origin});
    REQUIRE(hits.size() == 1);
    REQUIRE(glm::distance(hits[0].position, aim) < 1e-9);
    REQUIRE(glm::dot(hits[0].normal, aim - origin) < 0);
  }
}

TEST_CASE("unproject undoes project, and lies on the pixel's ray") {
  Renderer renderer;
  for (int seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const Scene scene = random_opaque_scene(dice);
    const Inspector inspector(renderer, scene);
    const glm::dvec3 point = dice.point(-2, 2);
    const glm::dvec3 seen = inspector.project(point);
    CHECK(glm::distance(inspector.unproject(seen), point) < 1e-12);
    const Ray ray = inspector.ray_through(seen);
    CHECK(glm::distance(ray.origin + ray.direction * glm::distance(ray.origin, point), point) < 1e-12);
  }
}

}  // namespace tessera::test
