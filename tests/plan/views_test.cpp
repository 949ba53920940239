// Planning views from a prepared scene, and the frames that draw them.
#include <doctest/doctest.h>

#include <atomic>

#include "frame/frame.hpp"
#include "model/fixed_override.hpp"
#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

Image draw_view(const PreparedScene& prepared, const LayerView& seen, PassRunner& runner) {
  const DrawList list = plan_draws(prepared, {&seen, 1}, runner.threads());
  Image picture(prepared.picture_size().x, prepared.picture_size().y);
  runner.run({pass_of(prepared, list), {.color = &picture}});
  return picture;
}

Scene lit_props() {
  Scene scene{.image = {.width = 96, .height = 64}, .camera = {.position = glm::dvec3(1, 2, 6)}};
  scene.lights = {{.type = LightType::ambient, .intensity = 0.1F}, {.direction = {-1, -2, -1}}};
  scene.objects = {shape(Shape::cube, "box", {-1, 1, 0}), shape(Shape::cone, "cone", {1, 0.8, 1})};
  return scene;
}

int pixels_apart(const Image& a, const Image& b) {
  int count = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i) count += std::abs(a.pixels()[i].r - b.pixels()[i].r) > 1 ? 1 : 0;
  return count;
}

}  // namespace

TEST_CASE("views of one prepared scene are planned at once, and none disturbs another") {
  Scene scene = lit_props();
  scene.queues["object"].sort = Sort::back_to_front;
  ThreadPool threads(4);
  const PreparedScene prepared(scene, {}, threads);
  std::vector<DrawList> lists(16);
  threads.for_each(lists.size(), [&](size_t i, int) {
    LayerView seen = screen_views(prepared)[0];
    seen.view.eye.x = i % 2 == 0 ? 50 : -50;
    lists[i] = plan_draws(prepared, {&seen, 1}, threads);
  });
  for (size_t i = 0; i < lists.size(); ++i)
    CHECK(lists[i].parts == (i % 2 == 0 ? std::vector{0U, 1U} : std::vector{1U, 0U}));
}

TEST_CASE("a mirrored view shows what a mirrored scene does, and nothing from behind the mirror") {
  Scene scene = lit_props();
  Scene reflected = scene;
  reflected.objects = {{.scale = {1, -1, 1}, .children = scene.objects}};
  (*reflected.lights)[1].direction.y *= -1;
  scene.objects.push_back(shape(Shape::sphere, "under the floor", {0, -0.6, 1}));

  PassRunner runner(make_thread_pool(1), "");
  const PreparedScene prepared(scene, {}, runner.threads());
  LayerView seen = screen_views(prepared)[0];
  seen.view = mirrored(seen.view, {.normal = {0, 3, 0}});
  const Image expected = Renderer().render(reflected);
  CHECK(pixels_apart(draw_view(prepared, seen, runner), expected) <= 2);
  seen.view.lens.clip_plane.reset();
  CHECK(pixels_apart(draw_view(prepared, seen, runner), expected) > 50);
}

TEST_CASE("equal overridden materials are kept once, and a fixed override runs once") {
  Scene scene = flat_scene(std::vector(100, shape(Shape::cube)));
  std::atomic<int> runs = 0;
  const FixedOverride fixed([&](Material& material) { material.shininess = 5, ++runs; });
  for (size_t i = 0; i < 100; ++i) {
    scene.objects[i].override = [i](Material& material) { material.shininess = static_cast<float>(i % 3 + 5); };
    if (i >= 50) scene.objects[i].override = fixed;
  }
  ThreadPool threads(1);
  const PreparedScene prepared(scene, {}, threads);
  CHECK(runs == 1);
  for (uint32_t i = 0; i < 100; ++i) CHECK(prepared.part(i).material == prepared.part(i < 50 ? i % 3 : 0).material);
  CHECK(prepared.part(1).material->shininess == 6);
  CHECK(prepared.part(2).material->shininess == 7);
}

TEST_CASE("a lamp gets a shadow map only if its range reaches something in view") {
  Scene scene = lit_props();
  const auto maps_for = [&](const glm::dvec3& position, double range) {
    scene.lights = {{.type = LightType::point, .position = position, .range = range, .shadows = Shadows{}}};
    ThreadPool threads(1);
    const PreparedScene prepared(scene, {}, threads);
    return plan_shadows(prepared, plan_draws(prepared, screen_views(prepared), threads), threads).size();
  };
  CHECK(maps_for({0, 2, 0}, 2) == 1);
  CHECK(maps_for({0, -5, -20}, 2) == 0);
  CHECK(maps_for({100, 0, 0}, 2) == 0);
  CHECK(maps_for({100, 0, 0}, 200) == 1);
}

}  // namespace tessera::test
