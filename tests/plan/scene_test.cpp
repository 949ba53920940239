// What is drawn, where, and in what order.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/matrix_transform.hpp>
#include <limits>
#include <numeric>

#include "base/thread_pool.hpp"
#include "plan/scene_tree.hpp"
#include "query/summary.hpp"
#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

constexpr Color kRed{1, 0, 0}, kGreen{0, 1, 0}, kBlue{0, 0, 1};
constexpr Rgba8 kRedPixel{255, 0, 0, 255}, kGreenPixel{0, 255, 0, 255}, kBluePixel{0, 0, 255, 255};
constexpr Rgba8 kBlackPixel{0, 0, 0, 255};

Rgba8 middle_color(const Scene& scene, const Predicate& filter = {}) {
  return Renderer().render(scene, filter).at(kMiddle.x, kMiddle.y);
}

SceneSummary summary_of(const Scene& scene, const Predicate& filter = {}) {
  Renderer renderer;
  return summarize(renderer, scene, filter);
}

std::string draw_order(const Scene& scene, const Predicate& filter = {}) {
  const SceneSummary summary = summary_of(scene, filter);
  std::string order;
  for (const DrawSummary& draw : summary.draws) {
    order += (order.empty() ? "" : " ") + (draw.id == 0 ? "sky" : summary.objects[draw.id - 1].name);
  }
  return order;
}

std::string refusal_of(const Scene& scene) {
  try {
    Renderer().render(scene);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

Object dot_at(const glm::dvec3& position) {
  return {.mesh = make_mesh({.positions = {{0, 0, 0}}, .indices = {0}, .sections = {{Topology::points, 1}}}),
          .position = position};
}

glm::dmat4 matrix_by_glm(const Object& object) {
  glm::dmat4 matrix = glm::translate(glm::dmat4(1), object.position);
  for (const int axis : {2, 1, 0})
    matrix = glm::rotate(matrix, glm::radians(object.rotation[axis]), glm::dmat3(1)[axis]);
  return glm::scale(matrix, object.scale);
}

void grow_tree(Dice& dice, std::vector<Object>& objects, const glm::dmat4& parent, int depth,
               std::vector<glm::dvec3>& places) {
  for (int count = depth == 0 ? 6 : 1 + dice.below(5); count > 0; --count) {
    Object& object = objects.emplace_back(dot_at(dice.point(-2, 2)));
    object.rotation = dice.point(-180, 180);
    object.scale = dice.point(-1.5, 1.5);
    const glm::dmat4 world = parent * matrix_by_glm(object);
    if (dice.below(4) == 0) object.matrix = matrix_by_glm(object);
    places.emplace_back(world[3]);
    if (depth < 5) grow_tree(dice, object.children, world, depth + 1, places);
  }
}

Object bumpy_terrain(std::string name) {
  Dice dice(7);
  std::vector<float> heights(size_t{9} * 7);
  for (float& height : heights) height = static_cast<float>(dice.between(0, 1));
  return {.name = std::move(name), .mesh = make_terrain(heights, 9, 7, {16, 2, 12})};
}

}  // namespace

TEST_CASE("a tree that spans many tasks gets GLM's transforms, and ids in file order") {
  Dice dice(1);
  Scene scene = flat_scene();
  std::vector<glm::dvec3> places;
  grow_tree(dice, scene.objects, glm::dmat4(1), 0, places);
  REQUIRE(places.size() > 1000);
  Renderer renderer({.threads = std::make_shared<ThreadPool>(3, 5)});
  const SceneSummary summary = summarize(renderer, scene);
  REQUIRE(summary.objects.size() == places.size());
  double worst = 0;
  for (size_t i = 0; i < places.size(); ++i)
    worst = std::max(worst, glm::distance(summary.objects[i].bounds.low, places[i]));
  CHECK(worst < 1e-10);
}

TEST_CASE("groups, hidden objects and sprites take ids and generated names") {
  Scene scene = flat_scene({{.visible = false, .children = {shape(Shape::cube)}}, shape(Shape::cube, "Actor1")});
  scene.sprites = {{.rect = {0, 0, 4, 4}}};
  scene.screens = {{.objects = {bumpy_terrain("")}, .sprites = {{.rect = {0, 0, 2, 2}}}}};
  Renderer renderer;
  CHECK(Inspector(renderer, scene).names() ==
        std::vector<std::string>{"", "Group1", "Actor2", "Actor1", "Sprite1", "Terrain1", "Sprite2"});
  CHECK(draw_order(scene) == "Actor1 Sprite1 Terrain1 Sprite2");
  CHECK(draw_order(scene, match_terms({"name:Sprite2"})) == "Sprite2");
}

TEST_CASE("blending chooses the queue and the depth mode, and the sky is first in its queue") {
  Scene scene = flat_scene(
      {square("glass", kRed), square("glow", kRed), square("wall", kRed), square("dome", kRed), square("early", kRed)});
  scene.objects[0].material = unlit(kRed, 0.5F);
  scene.objects[1].override = [](Material& material) { material.blend = Blend::add; };
  scene.objects[3].queue = "sky";
  scene.objects[4].queue = "init";
  scene.skybox = Skybox{plain_sky(kBluePixel)};
  CHECK(draw_order(scene) == "early sky dome wall glow glass");
  const std::vector<DrawSummary> draws = summary_of(scene).draws;
  CHECK((draws[3].queue == "object" && draws[3].depth == DepthMode::use && draws[3].blend == Blend::none));
  CHECK((draws[4].queue == "transp" && draws[4].depth == DepthMode::test && draws[4].blend == Blend::add));
  CHECK((draws[5].queue == "alpha" && draws[5].depth == DepthMode::test && draws[5].blend == Blend::alpha));

  scene.queues["sky"].priority = 750;
  CHECK(draw_order(scene) == "early wall sky dome glow glass");
}

TEST_CASE("queues of thousands are sorted as a stable sort would") {
  Dice dice(2);
  Scene scene = flat_scene();
  scene.queues["near"] = {750, Sort::front_to_back};
  const Object model = shape(Shape::quad);
  std::vector<std::pair<int, double>> keys;
  for (int i = 0; i < 9000; ++i) {
    Object& object = scene.objects.emplace_back(model);
    object.position.z = -dice.below(500);
    const int queue = dice.below(3);
    object.queue = std::array{"wall", "near", "alpha"}[queue];
    keys.emplace_back(queue, std::array{0.0, -object.position.z, object.position.z}[queue]);
  }
  std::vector<uint32_t> expected(keys.size());
  std::iota(expected.begin(), expected.end(), 1);
  std::ranges::stable_sort(expected, {}, [&](uint32_t id) { return keys[id - 1]; });

  Renderer renderer({.threads = std::make_shared<ThreadPool>(3, 9)});
  CHECK(std::ranges::equal(summarize(renderer, scene).draws, expected, {}, &DrawSummary::id));
}

TEST_CASE("parts win over the material, and override is laid over both") {
  Object object{.mesh = make_mesh({.positions = {{-2, -2, 0}, {2, -2, 0}, {0, 2, 0}},
                                   .indices = {0, 1, 2},
                                   .sections = {{Topology::triangles, 3, 0}},
                                   .materials = {{"paint", *unlit(kRed)}}})};
  CHECK(middle_color(flat_scene({object})) == kRedPixel);
  object.material = unlit(kGreen);
  CHECK(middle_color(flat_scene({object})) == kGreenPixel);
  object.parts["paint"] = unlit(kBlue);
  CHECK(middle_color(flat_scene({object})) == kBluePixel);
  object.override = [](Material& material) { material.color.r = 1; };
  CHECK(middle_color(flat_scene({object})) == Rgba8{255, 0, 255, 255});
  CHECK(object.parts["paint"]->color == kBlue);
}

TEST_CASE("a mirror keeps front faces in front, and double-sided materials are not culled") {
  Scene scene = flat_scene({{.scale = {-1, 1, 1}, .children = {square("a", kRed)}}});
  CHECK(middle_color(scene) == kRedPixel);
  Object& child = scene.objects[0].children[0];
  child.rotation.y = 180;
  CHECK(middle_color(scene) == kBlackPixel);
  child.override = [](Material& material) { material.double_sided = true; };
  CHECK(middle_color(scene) == kRedPixel);
  child.raster.cull = Cull::back;
  CHECK(middle_color(scene) == kBlackPixel);
}

TEST_CASE("a predicate sees each visible part once, with its lineage") {
  Object leaf = square("leaf", kRed);
  leaf.tags = {"green"};
  Object hidden = square("hidden", kRed);
  hidden.visible = false;
  Scene scene = flat_scene({{.name = "tree",
                             .tags = {"plant"},
                             .children = {{.name = "twig", .children = {leaf}}, hidden, square("trunk", kRed)}},
                            bumpy_terrain("hill")});
  scene.sprites = {{.name = "logo", .rect = {0, 0, 1, 1}, .tags = {"ui"}}};
  scene.skybox = Skybox{plain_sky(kBluePixel)};

  std::vector<std::string> seen;
  Renderer().render(scene, [&](const Candidate& candidate) {
    std::string& text = seen.emplace_back();
    for (const std::string_view ancestor : candidate.ancestors) text.append(ancestor).append("/");
    text.append(candidate.name).append(":").append(candidate.queue).append(":") +=
        "mtsy"[static_cast<int>(candidate.kind)];
    for (const std::string_view tag : candidate.tags) text.append(" ").append(tag);
    return true;
  });
  CHECK(seen == std::vector<std::string>{"tree/twig/leaf:object:m plant green", "tree/trunk:object:m plant",
                                         "hill:object:t", "logo::s ui", ":sky:y"});
  CHECK(draw_order(scene, match_terms({"tag:plant", "kind:sky"}, {"name:twig"})) == "sky trunk");
  CHECK(draw_order(scene, match_terms({}, {"kind:3d"})) == "sky logo");
}

TEST_CASE("screens clear depth, and block those below them") {
  Scene scene = flat_scene({square("base", kRed, {0, 0, 5})});
  scene.skybox = Skybox{plain_sky(kBluePixel)};
  scene.screens = {{.objects = {square("far", kGreen, {0, 0, -5})}},
                   {.sprites = {{.name = "menu", .rect = {0, 0, 4, 4}}}}};
  CHECK(middle_color(scene) == kGreenPixel);
  scene.screens[0].camera = Camera{.position = glm::dvec3(0, 0, -9), .target = glm::dvec3(0, 0, -10)};
  CHECK(middle_color(scene) == kRedPixel);

  scene.screens[1].blocks_draw = true;
  CHECK(draw_order(scene) == "menu");
  scene.screens[0].override_blocked = true;
  CHECK(draw_order(scene) == "far menu");
  scene.screens[1].visible = false;
  CHECK(draw_order(scene) == "sky base far");
}

TEST_CASE("a sprite covers its pixels exactly and upright, untouched by lights and tone mapping") {
  Image texels(2, 2);
  std::ranges::copy(std::array{kRedPixel, kGreenPixel, kBluePixel, Rgba8{200, 100, 50, 255}}, texels.pixels().begin());
  Scene scene = flat_scene();
  scene.image.tone_map = ToneMap::neutral;
  scene.image.exposure = 0.3F;
  scene.lights.emplace();
  scene.sprites = {{.rect = {3, 5, 2, 2}}};
  scene.sprites[0].texture.image = make_texture_image(texels);
  const Image picture = Renderer().render(scene);
  for (int i = 0; i < 4; ++i) CHECK(picture.at(3 + i % 2, 5 + i / 2) == texels.at(i % 2, i / 2));
  CHECK(std::ranges::count(picture.pixels(), kBlackPixel) == 32 * 32 - 4);
}

TEST_CASE("`on` stands objects on the terrain's own triangles, whatever the parents do") {
  Dice dice(3);
  for (const glm::dvec3 tilt : {glm::dvec3(0), glm::dvec3(0, 40, 0), glm::dvec3(12, 25, -9)}) {
    Object group{.position = {1, 3, -1}, .rotation = tilt, .scale = {0.5, 2, 0.7}};
    for (int i = 0; i < 40; ++i) {
      group.children.push_back(dot_at({dice.between(-4, 4), 0.25, dice.between(-4, 4)}));
      group.children.back().on = "Terrain1";
    }
    const Scene scene = flat_scene(
        {group, {.position = {0, -2, 1}, .rotation = {4, 70, 0}, .scale = {2, 1, 2}, .children = {bumpy_terrain("")}}});
    Renderer renderer;
    Inspector inspector(renderer, scene);
    const SceneSummary summary = summarize(renderer, scene);
    const glm::dmat4 group_from_world = glm::inverse(matrix_by_glm(group));
    const glm::dvec3 up = matrix_by_glm(group)[1];
    for (size_t i = 0; i < group.children.size(); ++i) {
      const glm::dvec3 place = summary.objects[i + 1].bounds.low;
      const std::vector<Hit> below = inspector.cast({place + 50.0 * up, -up});
      REQUIRE(below.size() == 1);
      CHECK(glm::distance(below[0].position + 0.25 * up, place) < 1e-5);
      const glm::dvec3 in_group = group_from_world * glm::dvec4(place, 1);
      CHECK(std::abs(in_group.x - group.children[i].position.x) + std::abs(in_group.z - group.children[i].position.z) <
            1e-9);
    }
  }
}

TEST_CASE("`on` works past the border, on hidden terrain, and for terrain on terrain") {
  const auto ramp = make_terrain(std::array{0.0F, 1.0F, 0.0F, 1.0F}, 2, 2, {2, 4, 2});
  Scene scene = flat_scene(
      {dot_at({50, 1, 0}), {.name = "a", .mesh = ramp, .on = "b"}, {.name = "b", .mesh = ramp, .visible = false}});
  scene.objects[0].on = "a";
  CHECK(summary_of(scene).objects[0].bounds.low == glm::dvec3(50, 2 + 4 + 1, 0));
  scene.objects[2].on = "a";
  CHECK(refusal_of(scene).find("depends on itself") != std::string::npos);
}

TEST_CASE("what follows the camera, and its children, keep their place in the picture") {
  Scene scene = flat_scene({{.position = {0, 0, -3}, .follow_camera = true, .children = {square("a", kRed)}}});
  const Image before = Renderer().render(scene);
  CHECK(before.at(kMiddle.x, kMiddle.y) == kRedPixel);
  scene.camera.target = glm::dvec3(1e9, 7, -4);
  scene.camera.position = glm::dvec3(1e9, 7, 6);
  CHECK(Renderer().render(scene) == before);
}

TEST_CASE("survey coordinates give the pixels that the origin does") {
  const auto picture_at = [](const glm::dvec3& site) {
    Scene scene{.image = {.width = 64, .height = 48},
                .camera = {.position = site + glm::dvec3(0.25, 0.125, 0.5), .target = site}};
    scene.lights = {{.type = LightType::point, .intensity = 0.05F, .position = site + glm::dvec3(0, 0.25, 0.25)}};
    scene.objects = {shape(Shape::torus, "", site + glm::dvec3(0.015625, 0, 0), 0.375)};
    return Renderer().render(scene);
  };
  const Image near_origin = picture_at({0, 0, 0});
  CHECK(std::ranges::count(near_origin.pixels(), kBlackPixel) < 64 * 48 - 200);
  CHECK(picture_at({5e8, 1000, -1e9}) == near_origin);
}

TEST_CASE("a renderer shows every edit of a scene, and keeps nothing of it") {
  const std::shared_ptr<Material> paint = unlit(kRed);
  Scene scene = flat_scene({square("a", kBlue), square("b", kBlue, {1, 1, 1})});
  scene.objects[0].material = paint;
  const std::vector<std::function<void()>> edits{
      [&] { paint->color = kGreen; },
      [&] { paint->opacity = 0.5F; },
      [&] { scene.objects[1].position.x = -1; },
      [&] {
        scene.objects.resize(700, square("", kRed, {1, -1, 0}));
      },
      [&] { scene.objects.resize(2); },
      [&] { scene.camera = {}; },
      [&] { scene.objects[1].visible = false; },
      [&] { scene.image.width = 40; },
      [&] {
        scene.sprites = {{.rect = {0, 0, 9, 9}, .texture = half_clear_texture()}};
      },
  };
  Renderer renderer;
  Image picture = renderer.render(scene);
  for (const auto& edit : edits) {
    const Image before = picture;
    edit();
    renderer.render_into(picture, scene);
    CHECK(picture != before);
    CHECK(picture == Renderer().render(scene));
  }
  CHECK(scene.sprites[0].texture.image.use_count() == 1);
}

TEST_CASE("a scene that is not valid is refused by name, and the renderer goes on") {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const auto nested = [](Scene& s) {
    Object* last = s.objects.data();
    for (int i = 0; i < kMaxObjectDepth; ++i) last = &last->children.emplace_back();
  };
  const std::vector<std::pair<std::string, std::function<void(Scene&)>>> faults{
      {"/image: width", [](Scene& s) { s.image.width = 0; }},
      {"samples", [](Scene& s) { s.image.samples = 2; }},
      {"/camera: position and target are the same", [](Scene& s) { s.camera.target = s.camera.position; }},
      {"must be finite", [](Scene& s) { s.camera.position = glm::dvec3(kNan); }},
      {"fov", [](Scene& s) { s.camera.fov = 180; }},
      {"far", [](Scene& s) { s.camera.far = -1; }},
      {"extrinsics",
       [](Scene& s) {
         s.camera.extrinsics = glm::scale(glm::dmat4(1), {1, 1, -1});
       }},
      {"fx", [](Scene& s) { s.camera = {.intrinsics = Intrinsics{}}; }},
      {"/screens/0/camera: up",
       [](Scene& s) {
         s.screens = {{.camera = Camera{.up = {0, 0, 0}}}};
       }},
      {"/lights/0: direction",
       [](Scene& s) {
         s.lights = {Light{.direction = {0, 0, 0}}};
       }},
      {"/skybox", [](Scene& s) { s.skybox.emplace(); }},
      {"object \"Actor1\": its transform", [](Scene& s) { s.objects[0].position.x = kNan; }},
      {"its transform", [](Scene& s) { s.objects[0].rotation.y = HUGE_VAL; }},
      {"its transform", [](Scene& s) { s.objects[0].scale.z = 1e200; }},
      {"last row", [](Scene& s) { s.objects[0].matrix = glm::dmat4(2); }},
      {"no queue \"alpah\"; did you mean \"alpha\"?", [](Scene& s) { s.objects[0].queue = "alpah"; }},
      {"no queue \"object\"", [](Scene& s) { s.queues.clear(); }},
      {"share a priority", [](Scene& s) { s.queues["mine"].priority = 700; }},
      {"no terrain has that name", [](Scene& s) { s.objects[0].on = "Actor1"; }},
      {"line_width", [](Scene& s) { s.objects[0].raster.line_width = 0; }},
      {"colours", [](Scene& s) { s.objects[0].material = unlit(Color(NAN)); }},
      {"layers", [](Scene& s) { s.objects[0].override = [](Material& m) { m.layers.resize(5); }; }},
      {"sprite \"Sprite1\": its rect", [](Scene& s) { s.sprites = {{.rect = glm::dvec4(kNan)}}; }},
      {"nested", nested},
  };
  Renderer renderer;
  const Scene good = flat_scene({square("", kRed)});
  for (const auto& [message, spoil] : faults) {
    Scene scene = good;
    spoil(scene);
    const std::string refusal = refusal_of(scene);
    CHECK_MESSAGE(refusal.find(message) != std::string::npos, refusal);
    CHECK_THROWS_AS(renderer.render(scene), Error);
    CHECK(renderer.render(good).at(kMiddle.x, kMiddle.y) == kRedPixel);
  }
}

TEST_CASE("a wholly transparent object does not count as drawn") {
  Renderer renderer;
  Scene scene;
  scene.objects = {shape(Shape::cube)};
  for (const float opacity : {0.0F, 0.1F}) {
    scene.objects[0].material = std::make_shared<Material>(Material{.opacity = opacity});
    Image picture;
    CHECK(renderer.render_into(picture, scene).drew_something == (opacity > 0));
  }
}

}  // namespace tessera::test
