#include <doctest/doctest.h>

#include <algorithm>

#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

Scene jumble(int seed, int count) {
  Dice dice(seed);
  Scene scene{.image = {.width = 150, .height = 100}, .camera = {.position = glm::dvec3(0, 0, 9)}};
  for (int i = 0; i < count; ++i) {
    Object& object = scene.objects.emplace_back(shape(static_cast<Shape>(dice.below(7)), "", dice.point(-4, 4)));
    object.rotation = dice.point(0, 360);
    object.pickable = dice.below(6) > 0;
    if (dice.below(6) == 0) object.material = unlit(Color(dice.point(0, 1)), 0.5F);
    if (dice.below(8) == 0) object.raster = {.fill = Fill::wireframe, .line_width = 7};
  }
  scene.sprites = {{.rect = {10, 10, 30, 20}}};
  return scene;
}

}  // namespace

TEST_CASE("buffers that are drawn in one pass equal the picture and each one alone, and agree with picks") {
  Renderer renderer;
  Buffers buffers;
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Scene scene = jumble(seed, 5 + 8 * seed);
    scene.image.samples = seed % 3 == 2 ? 4 : 1;
    Inspector inspector(renderer, scene);
    CHECK(inspector.render_into(buffers, {true, true, true, true, true, true}).drew_something);
    CHECK(buffers.color == renderer.render(scene));
    CHECK(buffers.ids.ids.values == inspector.ids().ids.values);
    CHECK(buffers.ids.legend.size() == inspector.ids().legend.size());
    CHECK(buffers.nodes.ids.values == inspector.nodes().ids.values);
    CHECK(buffers.triangles.values == inspector.triangles().values);
    CHECK(buffers.depth.values == inspector.depth().values);
    CHECK(buffers.normals.values == inspector.normals().values);
    for (int x = 0; x < 150; x += 7) CHECK(buffers.ids.ids.at(x, 50) == inspector.pick({x, 50}).value_or(Hit{}).id);
  }
}

TEST_CASE("the thousandth ray finds what it would have found as the first, and all that a pick does") {
  const Scene scene = jumble(7, 400);
  Renderer renderer;
  Inspector used(renderer, scene);
  Dice dice(1);
  size_t hit_count = 0;
  for (int i = 0; i < 1000; ++i) {
    const glm::ivec2 pixel(dice.below(150), dice.below(100));
    const std::vector<Hit> hits = used.pick_all(pixel);
    hit_count += hits.size();
    if (i % 25 != 0) continue;
    CHECK(std::ranges::equal(hits, Inspector(renderer, scene).pick_all(pixel), {}, &Hit::id, &Hit::id));
    if (const std::optional<Hit> top = used.pick(pixel)) CHECK(std::ranges::count(hits, top->id, &Hit::id) == 1);
  }
  CHECK(hit_count > 1000);
}

}  // namespace tessera::test
