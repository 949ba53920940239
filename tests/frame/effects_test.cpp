// Supersampling, ambient occlusion, edges, the ground and the photo, held against the geometry that they show.
#include <doctest/doctest.h>

#include <algorithm>
#include <numbers>
#include <tuple>
#include <utility>

#include "image/srgb.hpp"
#include "support/built_scenes.hpp"
#include "tessera/compare.hpp"

namespace tessera::test {
namespace {

Object slab(std::string name, glm::dvec3 position, glm::dvec3 size) {
  Object object = shape(Shape::cube, std::move(name), position);
  object.scale = size;
  return object;
}

/// Under an ambient light of 1, so that all is white until an effect darkens it. A unit takes 16 pixels.
Scene white_scene(std::vector<Object> objects) {
  Scene scene = flat_scene(std::move(objects));
  scene.image = {.width = 64, .height = 64, .background = Color(1)};
  scene.lights = {{.type = LightType::ambient}};
  return scene;
}

std::vector<int> dark_columns(const Image& picture, int y) {
  std::vector<int> columns;
  for (int x = 0; x < picture.width(); ++x) {
    if (picture.at(x, y).g < 255) columns.push_back(x);
  }
  return columns;
}

}  // namespace

TEST_CASE("a supersampled pixel is the mean light of a larger picture's, across strips too") {
  for (const auto& [factor, width, height] : {std::tuple(3, 40, 30), std::tuple(4, 4096, 70)}) {
    Scene scene{.image = {.width = width, .height = height, .background = Color(0.1F, 0.2F, 0.3F)}};
    scene.objects = {shape(Shape::torus), shape(Shape::cone, "", {1, 0, 0})};
    scene.objects[1].raster = {.fill = Fill::wireframe, .line_width = 1.5F};
    scene.camera.position = {0.1, 0.4, 1};
    scene.sprites = {{.rect = {2.5, 1, 5, 5}, .opacity = 0.5F}};
    Scene large = scene;
    large.image.width *= factor;
    large.image.height *= factor;
    large.objects[1].raster.line_width *= static_cast<float>(factor);
    large.sprites[0].rect *= factor;
    scene.image.supersample = factor;
    Renderer renderer;
    const Image picture = renderer.render(scene);
    const Image finer = renderer.render(large);
    int worst = 0;
    for (int y = 0; y < height; ++y) {
      for (int x = width / 2 - 20; x < width / 2 + 20; ++x) {
        float sum = 0;
        for (int i = 0; i < factor * factor; ++i)
          sum += kLinearFromSrgb8[finer.at(x * factor + i % factor, y * factor + i / factor).g];
        worst = std::max(worst, std::abs(srgb8_from_linear(sum / (factor * factor)) - picture.at(x, y).g));
      }
    }
    CHECK(worst <= 1);
  }
}

TEST_CASE("supersampling past the largest picture is refused") {
  CHECK_THROWS_WITH_AS(Renderer().render({.image = {.width = 8193, .supersample = 2}}),
                       doctest::Contains("times supersample"), Error);
}

TEST_CASE("ambient occlusion darkens a corner evenly, and leaves planes and far backgrounds alone") {
  Scene scene = white_scene({slab("floor", {0, 0, -0.5}, {9, 9, 1}), slab("step", {-3, 0, 0.1}, {4, 9, 0.2}),
                             slab("far in front", {1.5, 0, 5}, {0.5, 9, 0.1})});
  scene.image.ambient_occlusion = {.radius = 0.15F};
  const Image picture = Renderer().render(scene);
  // The step ends at column 16, and the radius is under 10 pixels.
  const std::vector<int> dark = dark_columns(picture, 32);
  REQUIRE(!dark.empty());
  CHECK(dark.front() >= 13);
  CHECK(dark.back() < 29);
  CHECK(picture.at(17, 32).g < 0.9 * picture.at(40, 32).g);
  for (int x = 19; x < 30; ++x) {
    CHECK(picture.at(x, 32).g >= picture.at(x - 1, 32).g);
    for (int y = 28; y < 36; ++y) CHECK(picture.at(x, y).g == picture.at(x, 32).g);
  }

  scene.objects = {slab("slanted", {0, 0, 0}, {30, 30, 1})};
  scene.objects[0].rotation = {50, 20, 0};
  scene.camera = {.position = glm::dvec3(0, 0, 5)};
  CHECK(dark_columns(Renderer().render(scene), 32).empty());
}

TEST_CASE("ambient occlusion shows the shape of an unlit cloud of one colour") {
  MeshData stairs;
  for (uint32_t i = 0; i < 32 * 32; ++i) {
    const glm::dvec2 place(i % 32, i >> 5);
    stairs.positions.emplace_back(place / 8.0 - 2.0, place.x < 16 ? 1 : 0);
    stairs.indices.push_back(i);
  }
  stairs.sections = {{Topology::points, 32 * 32}};
  Scene scene = white_scene({{.mesh = make_mesh(stairs), .material = unlit(Color(1)), .raster = {.point_size = 3}}});
  scene.image.ambient_occlusion.emplace();
  const Image picture = Renderer().render(scene);
  CHECK(picture.at(33, 32).g < 250);  // Just below the step.
  CHECK(picture.at(12, 32).g == 255);
}

TEST_CASE("ambient occlusion dims neither emission nor an unlit surface") {
  Scene scene = white_scene({slab("floor", {0, 0, -0.5}, {9, 9, 1}), slab("step", {-3, 0, 0.1}, {4, 9, 0.2})});
  scene.image.ambient_occlusion = {.radius = 0.15F};
  for (const Material& material : {*unlit(Color(1)), Material{.color = Color(0), .emissive = Color(1)}}) {
    scene.objects[0].material = scene.objects[1].material = std::make_shared<Material>(material);
    CHECK(dark_columns(Renderer().render(scene), 32).empty());
  }
}

TEST_CASE("edges lie on silhouettes, creases, steps and borders, and not on diagonals or what is hidden") {
  Scene scene = white_scene({slab("box", {0, 0, 0}, {2, 2, 2}), slab("hidden", {0, 0, -3}, {1, 1, 1})});
  scene.image.edges = {.color = Color(0), .width = 2};
  const auto lines = [&] { return dark_columns(Renderer().render(scene), 27); };
  CHECK(lines() == std::vector{15, 16, 47, 48});

  SUBCASE("a crease, even of an unlit thing, if it bends by more than the angle") {
    scene.objects[0].rotation.y = 45;
    scene.objects[0].scale = {std::numbers::sqrt2, 2, std::numbers::sqrt2};
    scene.objects[0].material = unlit(Color(1));
    CHECK(lines() == std::vector{15, 16, 31, 32, 47, 48});
    scene.image.edges->angle = 95;
    CHECK(lines() == std::vector{15, 16, 47, 48});
  }
  SUBCASE("two objects in one plane") {
    scene.objects = {slab("left", {-0.5, 0, 0}, {1, 2, 2}), slab("right", {0.5, 0, 0}, {1, 2, 2})};
    CHECK(lines() == std::vector{15, 16, 31, 32, 47, 48});
  }
  SUBCASE("a step within one mesh") {
    MeshData steps{
        .positions =
            {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, -1, 0.1}, {1, -1, 0.1}, {1, 1, 0.1}, {0, 1, 0.1}},
        .indices = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}};
    scene.objects = {{.mesh = make_mesh(std::move(steps))}};
    CHECK(lines() == std::vector{15, 16, 31, 32, 47, 48});
  }
  SUBCASE("fog hides them, unless the material is exempt") {
    scene.fog = {.end = 1};
    CHECK(lines().empty());
    scene.objects[0].material = std::make_shared<Material>(Material{.fog = false});
    CHECK(lines() == std::vector{15, 16, 47, 48});
  }
  SUBCASE("sprites cover them") {
    scene.sprites = {{.rect = {0, 0, 32, 64}}};
    CHECK(lines() == std::vector{47, 48});
  }
}

TEST_CASE("the ground shows a shadow and nothing else") {
  Scene scene = white_scene({slab("box", {0, 0.5, 0}, {1, 1, 1})});
  scene.image.background.reset();
  scene.camera = {.position = glm::dvec3(0, 10, 0), .projection = Projection::orthographic, .height = 8};
  scene.ground.emplace();
  Renderer renderer;
  Image picture = renderer.render(scene);
  // The box covers columns 28 to 35.
  CHECK(picture.at(36, 32).a > 20);
  CHECK(picture.at(36, 32) == Rgba8{0, 0, 0, picture.at(27, 32).a});
  CHECK(picture.at(38, 32).a < picture.at(36, 32).a);
  CHECK(picture.at(44, 32).a == 0);
  {
    Inspector inspector(renderer, scene);
    CHECK(picked(inspector, {36, 32}).empty());
    CHECK(inspector.depth().at(36, 32) == 0);
    CHECK(inspector.explain({36, 32}).color == picture.at(36, 32));
  }

  SUBCASE("of a sun, as long as its slant makes it") {
    scene.lights->push_back({.direction = {2, -1, 0}, .shadows = Shadows{}});
    picture = renderer.render(scene);
    CHECK(picture.at(49, 32).a > 100);
    CHECK(picture.at(55, 32).a == 0);
    CHECK(picture.at(18, 32).a == 0);
  }
  SUBCASE("of a lamp, which makes it larger") {
    scene.lights->push_back({.type = LightType::point, .position = {0, 1.25, 0}, .shadows = Shadows{}});
    picture = renderer.render(scene);
    CHECK(picture.at(32, 49).a > 100);
    CHECK(picture.at(32, 55).a == 0);
  }
  SUBCASE("not of a sun in another sector") {
    scene.sectors["yard"];
    scene.lights->push_back({.direction = {2, -1, 0}, .shadows = Shadows{}, .sector = {"yard"}});
    CHECK(renderer.render(scene) == picture);
  }
  SUBCASE("fainter in fog") {
    scene.fog = {.end = 20};
    CHECK(std::abs(renderer.render(scene).at(36, 32).a - picture.at(36, 32).a / 2) <= 1);
  }
  SUBCASE("over a dome that follows the camera") {
    Object dome = shape(Shape::cube, "dome", {0, -20, 0}, 10);
    dome.follow_camera = true;
    dome.queue = "sky2";
    dome.material = unlit(Color(1));
    scene.objects.push_back(dome);
    CHECK(renderer.render(scene).at(36, 32).g < renderer.render(scene).at(44, 32).g);
  }
  SUBCASE("and not from below") {
    scene.camera.position->y = -10;
    CHECK(renderer.render(scene).at(36, 32).a == 0);
  }
}

TEST_CASE("a photo is cropped to fill the picture, and has no id") {
  Image stripes(4, 1);
  for (int x = 0; x < 4; ++x)
    stripes.at(x, 0) = {static_cast<uint8_t>(x < 2 ? 200 : 0), x % 3 == 0 ? uint8_t{255} : uint8_t{0}, 9, 255};
  Scene scene{.image = {.width = 2, .height = 1, .photo = make_texture_image(stripes)}};
  Renderer renderer;
  Image picture;
  CHECK_FALSE(renderer.render_into(picture, scene).drew_something);
  CHECK(picture.at(0, 0) == stripes.at(1, 0));
  CHECK(picture.at(1, 0) == stripes.at(2, 0));
  CHECK(Inspector(renderer, scene).ids(Unpickable::included).legend.empty());
}

TEST_CASE("a mirror shows the photo where it would show a background colour") {
  Image ramp(16, 16);
  for (int i = 0; i < 256; ++i) ramp.pixels()[i] = {static_cast<uint8_t>(i), static_cast<uint8_t>(i % 16 * 16), 0, 255};
  Scene scene = white_scene({});
  scene.image.background.reset();
  scene.image.photo = make_texture_image(ramp);
  SUBCASE("orthographic") {}
  SUBCASE("in perspective") { scene.camera = {.position = glm::dvec3(0, 0, 5), .far = 10}; }
  SUBCASE("past the last portal") { scene.image.portal_depth = 0; }
  const Image photo = Renderer().render(scene);
  scene.objects = {shape(Shape::quad, "mirror", {0, 0, 0}, 2)};
  scene.objects[0].rotation.x = -60;
  scene.objects[0].portal = {.mirror = true};
  CHECK(compare_images(Renderer().render(scene), photo).max_difference < 1.5);
}

TEST_CASE("a shader's pixel is the finished picture's, for supersampling and for edges in a viewport") {
  Scene scene = white_scene({square("wall", Color(1), {0, 0, 0}, 8)});
  Material cut{.type = MaterialType::unlit, .color = Color(0.5F)};
  cut.shader = compile_shader("void surface(Fragment f, inout Surface s) { if (f.pixel.x < 40.) discard; }");
  scene.objects[0].material = std::make_shared<Material>(cut);
  scene.image.supersample = 3;
  CHECK(dark_columns(Renderer().render(scene), 32).front() == 40);

  scene.image.supersample = 1;
  scene.image.edges = {.color = Color(0), .width = 2};
  scene.screens = {{.objects = std::exchange(scene.objects, {}), .viewport = Rect{32, 0, 32, 64}}};
  const Image outlined = Renderer().render(scene);
  CHECK((outlined.at(38, 32).g == 255 && outlined.at(39, 32).g == 0 && outlined.at(40, 32).g == 0));
}

TEST_CASE("a look changes no buffer of a mesh") {
  Scene scene{.image = {.width = 48, .height = 40}, .objects = {shape(Shape::torus), shape(Shape::cone)}};
  Renderer renderer;
  const auto buffers = [&] {
    Buffers drawn;
    Inspector(renderer, scene).render_into(drawn, {.color = true, .ids = true, .depth = true});
    return drawn;
  };
  const Buffers plain = buffers();
  for (const Look look : {Look::studio, Look::cad}) {
    apply_look(scene, look);
    const Buffers styled = buffers();
    CHECK(styled.ids.ids.values == plain.ids.ids.values);
    CHECK(styled.depth.values == plain.depth.values);
    CHECK(styled.color != plain.color);
    CHECK(styled.color == renderer.render(scene));
  }
}

}  // namespace tessera::test
