#include <doctest/doctest.h>

#include "assets/font.hpp"
#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

Scene sprite_scene(Sprite sprite, int width = 96, int height = 48) {
  sprite.name = "sprite";
  Scene scene = flat_scene();
  scene.image = {.width = width, .height = height};
  scene.sprites = {std::move(sprite)};
  return scene;
}

/// Around the pixels that the sprite is picked at.
Rect sprite_box(const Scene& scene) {
  Renderer renderer;
  for (const Region& region : Inspector(renderer, scene).ids().legend) {
    if (region.object == "sprite") return region.box;
  }
  return {};
}

TEST_CASE("the built-in font and its rasterizer are the ones that goldens were made with") {
  const Font& font = built_in_font();
  uint32_t hash = 0;
  for (char32_t character = ' '; character < 0x2000; ++character) {
    const int glyph = font.glyph_of(character);
    hash = hash * 31 + static_cast<uint32_t>(glyph + 2048 * font.advance(glyph));
    if (character > 0xff) continue;
    for (const uint8_t coverage : font.draw(glyph, 11, 0.25F).coverage) hash = hash * 31 + coverage;
  }
  CHECK(hash == 3453811688U);
}

TEST_CASE("a glyph covers the area of its outline, in the sprite's colour") {
  // In DejaVu Sans, "I" is a rectangle of 202 by 1493 units, of 2048 to the em.
  const Image picture = Renderer().render([] {
    Scene scene = sprite_scene({.color = {1, 0, 0}, .text = "I", .font_size = 32});
    scene.image.background.reset();
    return scene;
  }());
  double area = 0;
  for (const Rgba8 pixel : picture.pixels()) {
    area += pixel.a / 255.0;
    if (pixel.a > 0) REQUIRE((pixel.r == 255 && pixel.g == 0));
  }
  CHECK(area == doctest::Approx(202.0 * 1493 / 64 / 64).epsilon(0.01));
}

TEST_CASE("a text gives its sprite a size, whatever ends its lines") {
  const auto box = [](const char* text) { return sprite_box(sprite_scene({.text = text, .background = Color(1)})); };
  CHECK(box("II") == Rect{0, 0, 16, 19});  // Two advances of 604 units, and margins of 3.
  CHECK(box("I\nII") == Rect{0, 0, 16, 38});
  CHECK(box("I\r\nII") == box("I\nII"));
  CHECK(box("AV").width < box("A").width + box("V").width - 6);
}

TEST_CASE("lines are aligned in the width, and cut off at the rectangle and the picture") {
  const auto left_edge = [](Align align) {
    return sprite_box(sprite_scene({.rect = {0, 0, 86, 30}, .text = "I", .align = align})).x;
  };
  CHECK(left_edge(Align::center) - left_edge(Align::left) == 38);
  CHECK(left_edge(Align::right) - left_edge(Align::left) == 75);

  const Image whole = Renderer().render(sprite_scene({.rect = {10, 10, 0, 0}, .text = "Wide\ntext"}));
  const Image cut = Renderer().render(sprite_scene({.rect = {-9, -4, 30, 25}, .text = "Wide\ntext"}));
  for (int y = 0; y < 30; ++y) {
    for (int x = 0; x < 30; ++x) REQUIRE(cut.at(x, y).r == (x < 21 && y < 21 ? whole.at(x + 19, y + 14).r : 0));
  }
}

TEST_CASE("an anchored sprite keeps its margin at any size") {
  const Sprite sprite{.rect = {-13, -8, 10, 5}, .anchor = Anchor::bottom_right};
  CHECK(sprite_box(sprite_scene(sprite)) == Rect{83, 40, 10, 5});
  CHECK(sprite_box(sprite_scene(sprite, 40, 30)) == Rect{27, 22, 10, 5});
  CHECK(sprite_box(sprite_scene({.rect = {0, 0, 10, 6}, .anchor = Anchor::center, .pivot = Anchor::center})) ==
        Rect{43, 21, 10, 6});
}

TEST_CASE("a label follows its object, and goes when that does") {
  Scene scene = sprite_scene({.rect = {1, 2, 4, 4}, .attach = "mark"}, 32, 32);
  scene.objects = {{.position = {1, 0, 0}, .children = {{.name = "mark", .position = {0, 1, 0}}}}};
  CHECK(sprite_box(scene) == Rect{25, 10, 4, 4});
  scene.objects[0].position.z = 11;
  CHECK(sprite_box(scene) == Rect{});
  scene.objects[0] = {.name = "mark", .visible = false};
  CHECK(sprite_box(scene) == Rect{});
  scene.objects[0].name = "marc";
  CHECK_THROWS_WITH_AS(sprite_box(scene), doctest::Contains("did you mean \"marc\""), Error);
}

TEST_CASE("a file that is no sound font is refused") {
  CHECK_THROWS_WITH_AS(make_font(""), doctest::Contains("not a TrueType font"), Error);
  CHECK_THROWS_WITH_AS(make_font("OTTO"), doctest::Contains("PostScript"), Error);
  CHECK_THROWS_WITH_AS(make_font({"\0\1\0\0\0\5", 6}), doctest::Contains("cut short"), Error);
}

TEST_CASE("a billboard faces the camera with its children, whatever it and its parent are turned by") {
  Object board = square("board", Color(1), {0, 0, 0}, 2);
  board.rotation = {50, 60, 70};
  board.children = {square("badge", Color(1), {0.25, 0.25, 0.1}, 0.2)};
  Scene scene = flat_scene({{.rotation = {10, 20, 30}, .children = {board}}});
  scene.camera = {.position = glm::dvec3(3, 4, 0)};
  const auto normal = [&](Billboard kind, const char* name) {
    scene.objects[0].children[0].billboard = kind;
    Renderer renderer;
    Inspector inspector(renderer, scene);
    for (const Region& region : inspector.ids().legend) {
      if (region.object != name) continue;
      return inspector.pick({region.box.x + region.box.width / 2, region.box.y + region.box.height / 2})->normal;
    }
    return glm::dvec3(0);
  };
  CHECK(glm::distance(normal(Billboard::free, "board"), {0.6, 0.8, 0}) < 1e-6);
  CHECK(glm::distance(normal(Billboard::free, "badge"), {0.6, 0.8, 0}) < 1e-6);
  CHECK(glm::distance(normal(Billboard::y, "board"), {1, 0, 0}) < 1e-6);
}

TEST_CASE("a predicate sees an object's bounds and extras") {
  Scene scene = flat_scene({shape(Shape::cube, "box", {1, 2, 3}, 2)});
  scene.objects[0].extras = R"({"team":2})";
  int calls = 0;
  Renderer().render(scene, [&](const Candidate& candidate) {
    CHECK(candidate.bounds_min == glm::dvec3(0, 1, 2));
    CHECK(candidate.bounds_max == glm::dvec3(2, 3, 4));
    CHECK(candidate.extras == R"({"team":2})");
    return ++calls > 0;
  });
  CHECK(calls == 1);
}

}  // namespace
}  // namespace tessera::test
