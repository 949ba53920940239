// Portals are held against plain scenes that have the same things in one space.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

constexpr glm::ivec2 kDoorPixel{36, 24};

Scene level(std::vector<Object> objects, int samples = 1) {
  return {.image = {.width = 72, .height = 48, .background = Color(0.1F), .samples = samples},
          .camera = {.position = glm::dvec3(0.3, 0.2, 5)},
          .objects = std::move(objects),
          .sectors = {{"hall", {}}}};
}

/// In the plane z = 0, around an opening from -1 to 1.
Object wall() {
  Object pieces{.name = "wall"};
  for (const glm::dvec3& middle : {glm::dvec3(-11, 0, 0), {11, 0, 0}, {0, 11, 0}, {0, -11, 0}})
    pieces.children.push_back(square("", Color(0.5F), middle, 20));
  return pieces;
}

Object door(Portal portal) {
  Object object = shape(Shape::quad, "door", {0, 0, 0}, 2);
  object.portal = std::move(portal);
  return object;
}

Object in_hall(std::vector<Object> children) { return {.children = std::move(children), .sector = {"hall"}}; }

Object veil(std::string name, Color color, glm::dvec3 position) {
  Object object = square(std::move(name), color, position);
  object.material = unlit(color, 0.5F);
  return object;
}

/// How many pixels differ by more than rounding.
int differences(const Scene& a, const Scene& b) {
  const Image first = Renderer().render(a);
  const Image second = Renderer().render(b);
  int count = 0;
  for (size_t i = 0; i < first.pixels().size(); ++i) {
    const Rgba8 p = first.pixels()[i];
    const Rgba8 q = second.pixels()[i];
    count += std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)}) > 1 ? 1 : 0;
  }
  return count;
}

TEST_CASE("a doorway shows what an opening would, with blended things before and behind it") {
  const Object ball = shape(Shape::sphere, "ball", {0.5, 0, -2}, 2);
  const Object behind = veil("behind", {1, 0, 0}, {-0.7, 0.6, -0.5});
  const Object before = veil("before", {0, 1, 0}, {-0.7, 0, 1});
  const Object stray = square("stray", {1, 0, 1}, {0, 0, -0.3});
  const Object cut = square("cut", {1, 0, 1}, {0, 0, 0.3});
  for (const int samples : {1, 4}) {
    for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
      Scene plain = level({wall(), ball, behind, before}, samples);
      Scene joined = level({wall(), door({"hall"}), stray, before, in_hall({ball, behind, cut})}, samples);
      plain.camera.projection = joined.camera.projection = projection;
      plain.camera.height = joined.camera.height = 3.1;
      if (samples == 4) plain.image.background = joined.image.background = std::nullopt;
      CHECK(differences(plain, joined) == 0);
    }
  }
}

TEST_CASE("shadows and glass beyond a warp are those of the other sector") {
  Object glass = shape(Shape::quad, "glass", {-0.3, 0, -1}, 0.7);
  glass.material = std::make_shared<Material>(
      Material{.type = MaterialType::pbr, .color = {1, 0.5F, 0.5F}, .roughness = 0, .transmission = 1});
  const std::vector<Object> things = {shape(Shape::quad, "back", {0, 0, -4}, 9), shape(Shape::cube, "box", {0, 0, -3}),
                                      glass};
  Scene plain = level(things);
  plain.objects.push_back(wall());
  plain.lights = {{.type = LightType::point, .intensity = 9, .position = {1, 1, -1}, .shadows = Shadows{.size = 64}}};

  Object moved = in_hall(things);
  moved.position = {50, 0, 0};
  Scene joined = level({moved, wall(), door({"hall", {.position = {50, 0, 0}}})});
  joined.lights = plain.lights;
  joined.lights->front().position.x += 50;
  joined.lights->front().sector = {"hall"};
  joined.lights->push_back({.direction = {0, 0, -1}, .sector = {"main"}});
  CHECK(differences(plain, joined) == 0);
}

TEST_CASE("a sky that follows the camera turns with a warp, and with a screen's own camera") {
  Image red(1, 1), black(1, 1);
  red.at(0, 0) = {255, 0, 0, 255};
  black.at(0, 0) = {0, 0, 0, 255};
  const Object ball = shape(Shape::sphere, "ball", {0, 0, -2}, 2);
  Scene plain = level({ball});
  plain.skybox = {.image = make_sky_image({red, black, black, black, black, black}),
                  .lighting = true,
                  .lights_phong = true,
                  .visible = false,
                  .follow_camera = true};

  Scene joined = plain;
  joined.objects = {in_hall({ball}), door({"hall", {.rotation = {0, 90, 0}}})};
  joined.objects[0].rotation.y = 90;
  CHECK(differences(plain, joined) == 0);

  Scene split = plain;
  split.camera.position = {5, 0, 0};
  split.screens = {{.camera = plain.camera, .background = Color(0.1F), .show_scene = true}};
  CHECK(differences(plain, split) == 0);
}

TEST_CASE("a camera in the doorway sees both sides") {
  const Object ball = shape(Shape::sphere, "ball", {2, 0, -1});
  const Object box = shape(Shape::cube, "box", {2, 0, 1});
  for (const double z : {0.05, 0.0}) {
    Scene plain = level({ball, box});
    Scene joined = level({door({"hall"}), box, square("stray", {1, 0, 1}, {0.5, 0, -0.5}), in_hall({ball})});
    joined.objects[0].scale = glm::dvec3(200);
    plain.camera =
        joined.camera = {.position = glm::dvec3(0, 0, z), .target = glm::dvec3(1, 0, -0.2), .fov = 70, .near = 0.1};
    CHECK(differences(plain, joined) == 0);
    Renderer renderer;
    Inspector inspector(renderer, joined);
    const std::vector<Hit> hits = inspector.cast({{0, 0, z}, {2, 0, -1}});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].object == "ball");
  }
}

TEST_CASE("picks, rays, buffers and explanations go through portals") {
  // The warp turns the way ahead, -Z, to -X.
  Object target = square("target", Color(1), {7, 0, 0}, 1);
  target.rotation.y = 90;
  Scene scene =
      level({door({"hall", {{10, 0, 0}, {0, 90, 0}}}), square("stray", Color(1), {0, 0, -1}, 9), in_hall({target})});
  scene.camera.position = {0, 0, 5};
  scene.objects[0].material = unlit({1, 0, 0}, 0.5F);
  Renderer renderer;
  Inspector inspector(renderer, scene);
  const Hit hit = inspector.pick(kDoorPixel).value_or(Hit{});
  CHECK(hit.object == "target");
  CHECK(hit.through == std::vector<std::string>{"door"});
  CHECK(hit.depth == doctest::Approx(8));
  CHECK(hit.position.x == doctest::Approx(7));
  CHECK(hit.normal.x == doctest::Approx(1));
  CHECK(inspector.depth().at(36, 24) == doctest::Approx(8));
  CHECK(inspector.ids(Unpickable::included).ids.at(36, 24) == hit.id);
  Buffers buffers;
  inspector.render_into(buffers, {.color = true, .ids = true});
  CHECK(buffers.ids.ids.at(36, 24) == hit.id);

  CHECK(!inspector.pick({45, 24}));
  CHECK(inspector.depth().at(45, 24) == 0);
  for (const std::vector<Hit>& hits : {inspector.pick_all(kDoorPixel), inspector.cast({{0, 0, 5}, {0, 0, -1}})}) {
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].through == hit.through);
    CHECK(hits[0].distance == doctest::Approx(8).epsilon(1e-3));
  }

  const Explanation explanation = inspector.explain(kDoorPixel);
  REQUIRE(explanation.events.size() == 4);
  CHECK(explanation.events[0].queue == "portal");
  CHECK(explanation.events[1].through == hit.through);
  CHECK(explanation.events[2].outcome == Outcome::depth_failed);
  CHECK(explanation.events[3].outcome == Outcome::blended);
  CHECK(explanation.events[3].color_after == explanation.color);
  CHECK(explanation.color == buffers.color.at(36, 24));
}

TEST_CASE("a mirror shows a thing as it is lit and where it is, also from behind the camera") {
  Scene scene = level({door({.mirror = true}), shape(Shape::cube, "box", {0, 0, 8}, 3)});
  scene.camera.position = {0, 0, 5};
  Renderer renderer;
  Inspector inspector(renderer, scene);
  const Hit hit = inspector.pick(kDoorPixel).value_or(Hit{});
  CHECK(hit.depth == doctest::Approx(11.5));
  CHECK(hit.position.z == doctest::Approx(6.5));
  CHECK(hit.normal.z == doctest::Approx(-1));
  // The default rig shines from the camera's side, so this face gets only its ambient light of 0.14.
  CHECK(inspector.explain(kDoorPixel).color.r == 105);
}

TEST_CASE("portals are followed to their depth, and views have a limit") {
  Scene scene = level({door({.warp = {.position = {0, 0, 4}}})});
  scene.skybox = {plain_sky({0, 0, 255, 255})};
  scene.camera.position = {0, 0, 3};
  scene.image.portal_depth = 3;
  Renderer renderer;
  {
    Inspector inspector(renderer, scene);
    const Explanation explanation = inspector.explain(kDoorPixel);
    CHECK(explanation.events.back().through.size() == 3);
    CHECK(explanation.color == Rgba8{89, 89, 89, 255});
  }
  scene.objects.resize(4, scene.objects[0]);
  scene.image.portal_depth = 9;
  CHECK_THROWS_WITH_AS(renderer.render(scene), doctest::Contains("more than 1024 views"), Error);
}

TEST_CASE("a sector that no portal in view leads to is not planned") {
  Scene scene = level({door({"hall"}), in_hall({shape(Shape::cube)})});
  Image picture;
  CHECK(Renderer().render_into(picture, scene).triangles == 14);
  scene.objects[0].position.x = 30;
  CHECK(Renderer().render_into(picture, scene).triangles == 2);
  scene.objects[0].portal->sector = "hal";
  CHECK_THROWS_WITH_AS(Renderer().render(scene), doctest::Contains("did you mean \"hall\""), Error);
  scene.objects[0] = {.mesh = make_shape(Shape::cube), .portal = Portal{}};
  CHECK_THROWS_WITH_AS(Renderer().render(scene), doctest::Contains("one plane"), Error);
}

TEST_CASE("a viewport and a camera texture hold the picture that their camera gives alone") {
  Scene alone = level({shape(Shape::cube, "box", {0, 0, 0}, 5), square("corner", Color(1), {2, 1, 2.6})}, 4);
  alone.objects[0].rotation.z = 30;
  alone.camera.position = {0.3, 0.2, 7};
  alone.image.width = 27;
  alone.image.height = 18;
  Scene expected = level(alone.objects, 4);
  const Texture texture{.image = make_texture_image(Renderer().render(alone)), .filter = Filter::nearest};
  expected.sprites = {{.rect = {41, 7, 27, 18}, .texture = texture}};

  Scene monitored = expected;
  monitored.cameras["guard"] = alone.camera;
  monitored.sprites[0].texture.image = make_camera_image("guard", 27, 18);
  CHECK(differences(expected, monitored) == 0);

  Scene split = level(alone.objects, 4);
  split.screens = {
      {.camera = alone.camera, .viewport = Rect{41, 7, 27, 18}, .background = Color(0.1F), .show_scene = true}};
  CHECK(differences(expected, split) == 0);
  Renderer renderer;
  Inspector inspector(renderer, split);
  const std::vector<glm::ivec2> pixels = {{40, 7}, {41, 7}, {54, 16}};
  const std::vector<std::optional<Hit>> hits = inspector.pick(pixels);
  CHECK(hits[0].value_or(Hit{}).depth == doctest::Approx(2.5).epsilon(0.05));
  CHECK(!hits[1]);
  CHECK(hits[2].value_or(Hit{}).depth == doctest::Approx(4.5).epsilon(0.05));
  CHECK(inspector.explain({41, 7}).events.back().queue == "background");
}

TEST_CASE("fog mixes by the view depth, and takes a blend to what changes nothing") {
  Scene scene = flat_scene({square("", {1, 0, 0}, {0, 0, 0}, 2)});
  scene.image.background = Color(0.5F);
  const auto middle = [&] { return Renderer().render(scene).at(17, 17); };
  scene.fog = {.color = {0, 0, 1}, .start = 5, .end = 25};
  CHECK(middle() == Rgba8{225, 0, 137, 255});  // 3/4 and 1/4.
  scene.fog->density = 0.1;
  CHECK(middle() == Rgba8{163, 0, 208, 255});  // 1/e and the rest.
  scene.fog->density = 100;
  for (const Blend blend : {Blend::add, Blend::multiply}) {
    scene.objects[0].override = [blend](Material& material) { material.blend = blend; };
    CHECK(middle() == Rgba8{188, 188, 188, 255});
  }
  scene.objects[0].override = [](Material& material) { material.fog = false; };
  CHECK(middle() == Rgba8{255, 0, 0, 255});
}

TEST_CASE("cascades keep a near shadow sharp and a far one there, up to their distance") {
  Object near_post = shape(Shape::cube, "", {0, 1, 0});
  near_post.scale = {0.5, 2, 0.5};
  Scene scene = level({shape(Shape::plane, "", {0, 0, 0}, 400), near_post, shape(Shape::cube, "", {0, 30, -150}, 60)});
  scene.camera = {.position = glm::dvec3(0, 3, 5), .target = glm::dvec3(0, 1.5, 0), .fov = 60};
  scene.lights = {{.direction = {1, -1, 0}, .shadows = Shadows{.size = 128}}};
  const auto light_at = [&](const glm::dvec3& point) {
    Renderer renderer;
    Inspector inspector(renderer, scene);
    return inspector.explain(glm::ivec2(inspector.project(point))).color.r;
  };
  CHECK(light_at({1.2, 0, 0}) > 100);
  scene.lights->front().shadows->cascades = 4;
  CHECK(light_at({1.2, 0, 0}) < 40);
  CHECK(light_at({1.2, 0, 1}) == 219);  // The cosine of 45 degrees.
  scene.objects[2].position = {-30, 30, -60};
  CHECK(light_at({20, 0, -60}) == 0);
  scene.lights->front().shadows->distance = 20;
  CHECK(light_at({20, 0, -60}) == 219);
  CHECK(light_at({1.2, 0, 0}) < 40);
}

}  // namespace
}  // namespace tessera::test
