// Blended fragments that are sorted at each sample, against each object's own depth buffer.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

Scene crossing_panes(int count) {
  Dice dice(count);
  Scene scene = flat_scene();
  scene.image = {.width = 80, .height = 40, .background = Color(0)};
  scene.queues["alpha"] = {.priority = 1000, .sort = Sort::per_pixel};
  for (int i = 0; i < count; ++i) {
    Object pane = square(std::to_string(i), Color(0), dice.point(-1, 1), 6);
    pane.rotation = dice.point(-60, 60);
    pane.raster.cull = Cull::none;
    pane.material = unlit(dice.point(0, 1), static_cast<float>(dice.between(0.5, 0.8)));
    scene.objects.push_back(pane);
  }
  return scene;
}

// For each pixel, the objects over it from far to near.
std::vector<std::vector<const Object*>> stacks_of(const Scene& scene) {
  Renderer renderer;
  std::vector<std::multimap<float, const Object*>> by_depth(static_cast<size_t>(scene.image.width) *
                                                            scene.image.height);
  for (const Object& object : scene.objects) {
    Scene alone = scene;
    alone.objects = {object};
    const PixelMap<float> depth = Inspector(renderer, alone).depth();
    for (size_t i = 0; i < by_depth.size(); ++i) {
      if (depth.values[i] > 0) by_depth[i].emplace(-depth.values[i], &object);
    }
  }
  std::vector<std::vector<const Object*>> stacks(by_depth.size());
  for (size_t i = 0; i < stacks.size(); ++i) {
    for (const auto& [depth, object] : by_depth[i]) stacks[i].push_back(object);
  }
  return stacks;
}

TEST_CASE("the picture, picks and `explain` follow the order of depth at each pixel") {
  for (const int count : {3, 70}) {
    const Scene scene = crossing_panes(count);
    const std::vector<std::vector<const Object*>> stacks = stacks_of(scene);
    Renderer renderer;
    const Image picture = renderer.render(scene);
    Inspector inspector(renderer, scene);
    const IdMap ids = inspector.ids();
    const std::vector<std::string> names = inspector.names();
    int wrong_colors = 0;
    int wrong_ids = 0;
    for (size_t i = 0; i < stacks.size(); ++i) {
      Color expected(0);
      for (const Object* object : stacks[i])
        expected = glm::mix(expected, object->material->color, object->material->opacity);
      const Rgba8 pixel = picture.pixels()[i];
      wrong_colors += glm::distance(srgb(pixel.r / 255.0, pixel.g / 255.0, pixel.b / 255.0), expected) > 0.01 ? 1 : 0;
      wrong_ids += names[ids.ids.values[i]] == (stacks[i].empty() ? "" : stacks[i].back()->name) ? 0 : 1;
    }
    CHECK(wrong_colors == 0);
    CHECK(wrong_ids == 0);
    for (const glm::ivec2 pixel : {glm::ivec2(30, 12), glm::ivec2(50, 27)}) {
      const std::vector<const Object*>& stack = stacks[pixel.y * 80 + pixel.x];
      REQUIRE(stack.size() >= 2);
      CHECK(picked(inspector, pixel) == stack.back()->name);
      const Explanation explanation = inspector.explain(pixel);
      CHECK(std::ranges::equal(explanation.events, stack, {}, &PixelEvent::object, &Object::name));
      CHECK(explanation.events.back().color_after == picture.at(pixel.x, pixel.y));
    }
  }
}

TEST_CASE("with four samples the order of the objects makes no difference, and an opaque one hides what is behind it") {
  Scene scene = crossing_panes(12);
  scene.image.samples = 4;
  scene.objects.push_back(square("solid", {1, 0, 0}, {0, 0, 8}));
  scene.objects.back().queue = "alpha";
  const Image picture = Renderer().render(scene);
  CHECK(picture.at(40, 20) == Rgba8{255, 0, 0, 255});
  std::ranges::reverse(scene.objects);
  CHECK(std::ranges::equal(picture.pixels(), Renderer().render(scene).pixels()));
}

TEST_CASE("fragments at one depth keep the order of drawing") {
  Scene scene = crossing_panes(2);
  scene.objects[1].position = scene.objects[0].position;
  scene.objects[1].rotation = scene.objects[0].rotation;
  const Image picture = Renderer().render(scene);
  scene.queues["alpha"].sort = Sort::none;
  CHECK(std::ranges::equal(picture.pixels(), Renderer().render(scene).pixels()));
}

TEST_CASE("`sort_fragments` sorts within an object, which keeps its place in its queue") {
  Scene scene = flat_scene({shape(Shape::torus, "ring", {0, 0, 0}, 3.5)});
  const std::shared_ptr<Material> material =
      std::make_shared<Material>(Material{.opacity = 0.6F, .double_sided = true});
  scene.objects[0].material = material;
  scene.objects[0].rotation = {25, 0, 0};
  const Image unsorted = Renderer().render(scene);
  scene.queues["alpha"] = {.priority = 1000, .sort = Sort::per_pixel};
  const Image sorted = Renderer().render(scene);
  CHECK_FALSE(std::ranges::equal(sorted.pixels(), unsorted.pixels()));

  material->sort_fragments = true;
  scene.queues["alpha"].sort = Sort::none;
  CHECK(std::ranges::equal(sorted.pixels(), Renderer().render(scene).pixels()));
  scene.objects.push_back(square("behind", Color(0), {0, 0, -5}, 8));
  scene.objects.back().material = material;
  Renderer renderer;
  Inspector inspector(renderer, scene);
  CHECK(picked(inspector, {4, 16}) == "behind");
}

}  // namespace
}  // namespace tessera::test
