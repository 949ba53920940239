// Queries of small scenes whose answers can be worked out by hand.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

constexpr Color kWhite{1};

std::string names_in(const std::vector<Hit>& hits) {
  std::string names;
  for (const Hit& hit : hits) names += (names.empty() ? "" : " ") + hit.object;
  return names;
}

/// Two triangles, left and right, whose materials put them in the opposite order to the file's.
Object two_nodes(std::string name, const glm::dvec3& position) {
  return {.name = std::move(name),
          .mesh = make_mesh({.positions = {{-2, 0, 0}, {0, 0, 0}, {0, 2, 0}, {2, 0, 0}},
                             .indices = {0, 1, 2, 1, 3, 2},
                             .sections = {{Topology::triangles, 3, 1, 0}, {Topology::triangles, 3, 0, 1}},
                             .materials = {{"iron", {}}, {"wood", {}}},
                             .nodes = {"lid", "hinge"}}),
          .position = position};
}

}  // namespace

TEST_CASE("a hit says all that is known of a point") {
  Object crate = two_nodes("crate", {0, 0, 1});
  crate.tags = {"heavy", "cargo"};
  crate.extras = R"({"kg":3})";
  const Scene scene = flat_scene({{.name = "ship", .tags = {"cargo"}, .children = {{.children = {crate}}}}});
  Renderer renderer;
  Inspector inspector(renderer, scene);
  const Hit hit = inspector.pick({11, 13}).value_or(Hit{});
  CHECK((hit.object == "crate" && hit.id == 3 && hit.node == "lid" && hit.part == "wood" && hit.triangle == 0));
  CHECK(hit.ancestors == std::vector<std::string>{"ship", "Group1"});
  CHECK(hit.tags == std::vector<std::string>{"cargo", "heavy"});
  CHECK(hit.extras == crate.extras);
  CHECK((hit.distance == 9 && hit.depth == 9));
  CHECK(hit.position == glm::dvec3(-0.5625, 0.3125, 1));
  CHECK(hit.normal == glm::dvec3(0, 0, 1));
  CHECK(hit.barycentric == glm::dvec3(0.28125, 0.5625, 0.15625));
  CHECK(inspector.pick({20, 13}).value_or(Hit{}).triangle == 1);
  CHECK_FALSE(inspector.pick({0, 31}));
  CHECK_THROWS_WITH_AS(inspector.pick({32, 0}),
                       "error: pixel 32,0 is outside the picture, whose pixels run from 0,0 to 31,31", Error);
  CHECK_THROWS_AS(inspector.pick_rect({1, 1, INT32_MAX, 1}), Error);
  CHECK_THROWS_AS(inspector.cast({.direction = {0, 0, 0}}), Error);
}

TEST_CASE("nodes are numbered through all objects, hidden ones too") {
  Scene scene =
      flat_scene({two_nodes("gone", {0, 0, 0}), two_nodes("crate", {0, 0, 0}), square("plain", kWhite, {0, -1, 0})});
  scene.objects[0].visible = false;
  Renderer renderer;
  const IdMap nodes = Inspector(renderer, scene).nodes();
  REQUIRE(nodes.legend.size() == 3);
  CHECK((nodes.legend[0].id == 3 && nodes.legend[0].object == "crate" && nodes.legend[0].node == "lid"));
  CHECK((nodes.legend[1].id == 4 && nodes.legend[1].node == "hinge" && nodes.ids.at(20, 13) == 4));
  CHECK((nodes.legend[2].id == 5 && nodes.legend[2].node.empty() && nodes.legend[2].box == Rect{12, 20, 8, 8}));
}

TEST_CASE("a pick sees through the unpickable and the wholly clear; the other answers differ as they should") {
  Scene scene = flat_scene({square("wall", kWhite, {0, 0, 0}, 3), square("ghost", kWhite, {0, 0, 1}),
                            square("clear", kWhite, {0, 0, 2}, 2), square("turned", kWhite, {0, 0, -1}),
                            square("behind", kWhite, {0, 0, 11})});
  scene.objects[1].pickable = false;
  scene.objects[2].material = unlit(kWhite, 0);
  scene.objects[3].rotation.y = 180;
  scene.sprites = {{.name = "badge", .rect = {16, 12, 8, 4}}};
  Renderer renderer;
  Inspector inspector(renderer, scene);
  CHECK(picked(inspector, kMiddle) == "wall");
  CHECK(inspector.ids(Unpickable::included).ids.at(kMiddle.x, kMiddle.y) == 2);
  CHECK(inspector.depth().at(17, 13) == 9);
  CHECK(inspector.depth().at(0, 0) == 0);
  CHECK(names_in(inspector.pick_all({17, 13})) == "badge clear wall turned");
  CHECK(names_in(inspector.cast({{0, 0.1, -5}, {0, 0, 3}})) == "turned wall clear behind");
  CHECK(inspector.cast({{0, 0.1, -5}, {0, 0, 3}})[0].distance == 4);
  CHECK(inspector.pick({17, 13}).value_or(Hit{}).uv == glm::dvec2(1.5 / 8, 2.5 / 4));

  const std::vector<Region> seen = inspector.pick_rect({15, 11, 8, 5});
  REQUIRE(seen.size() == 2);
  CHECK((seen[0].object == "badge" && seen[0].pixels == 28 && seen[0].box == Rect{16, 12, 7, 4}));
  CHECK((seen[1].object == "wall" && seen[1].pixels == 12));

  // The renderer stays free for other scenes in the meantime.
  renderer.render(flat_scene({square("other", kWhite)}));
  CHECK(picked(inspector, kMiddle) == "wall");
}

TEST_CASE("lines, points and slivers give depths that lie on them") {
  const auto stroke = [](std::vector<glm::dvec3> points, Topology topology) {
    const auto count = static_cast<uint32_t>(points.size());
    std::vector<uint32_t> indices{0, 1, 2};
    indices.resize(count);
    return Object{
        .mesh = make_mesh({.positions = std::move(points), .indices = indices, .sections = {{topology, count}}}),
        .raster = {.cull = Cull::none, .line_width = 3, .point_size = 5}};
  };
  Scene scene{.image = {.width = 32, .height = 32},
              .camera = {.position = glm::dvec3(0), .target = glm::dvec3(0, 0, -1), .fov = 90}};
  scene.objects = {stroke({{-1, 0, -1}, {3, 0, -5}}, Topology::lines), stroke({{0, 2, -4}}, Topology::points),
                   // Snapping widens this one over the centres of row 24, though it is all but edge on.
                   stroke({{-1, -0.53127, -1}, {1, -0.53127, -1}, {0, -1.063, -2}}, Topology::triangles)};
  Renderer renderer;
  Inspector inspector(renderer, scene);
  const Hit on_line = inspector.pick({20, 16}).value_or(Hit{});
  CHECK((on_line.id == 1 && on_line.triangle == -1));
  CHECK(on_line.depth == doctest::Approx(2 / (1 - 4.5 / 16)));
  CHECK(names_in(inspector.pick_all({20, 16})) == "Actor1");
  CHECK(inspector.pick({17, 7}).value_or(Hit{}).depth == 4);
  const Hit on_sliver = inspector.pick({16, 24}).value_or(Hit{});
  CHECK(on_sliver.id == 3);
  CHECK((on_sliver.depth > 0.9 && on_sliver.depth < 2));
}

TEST_CASE("explain gives every outcome in draw order, with the colour after it") {
  Scene scene = flat_scene({square("early", kWhite), square("wall", {1, 0, 0}), square("hidden", kWhite, {0, 0, -1}),
                            square("turned", kWhite), square("distant", kWhite, {0, 0, -50}),
                            square("close", kWhite, {0, 0, 9.5}), square("leaf", kWhite, {0, 0, 1}),
                            square("glass", kWhite, {0, 0, 2})});
  scene.camera.near = 1;
  scene.camera.far = 20;
  scene.skybox = Skybox{plain_sky({0, 0, 255, 255})};
  scene.objects[0].queue = "init";
  scene.objects[3].rotation.y = 180;
  scene.objects[6].override = [](Material& material) {
    material.texture = half_clear_texture(), material.alpha_cutoff = 0.5F;
  };
  scene.objects[7].material = unlit({0, 1, 0}, 0.5F);
  scene.objects[7].pickable = false;
  Renderer renderer;
  const Explanation explanation = Inspector(renderer, scene).explain({13, 14});

  const Rgba8 red{255, 0, 0, 255};
  const std::vector<std::tuple<std::string, Outcome, double, Rgba8>> expected{
      {"early", Outcome::drawn, 10, {255, 255, 255, 255}},
      {"", Outcome::drawn, 0, {0, 0, 255, 255}},
      {"wall", Outcome::drawn, 10, red},
      {"hidden", Outcome::depth_failed, 11, red},
      {"turned", Outcome::culled, 10, red},
      {"distant", Outcome::clipped, 60, red},
      {"close", Outcome::clipped, 0.5, red},
      {"leaf", Outcome::cut_out, 9, red},
      {"glass", Outcome::blended, 8, {188, 188, 0, 255}}};
  REQUIRE(explanation.events.size() == expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    const PixelEvent& event = explanation.events[i];
    CHECK_MESSAGE(std::tie(event.object, event.outcome, event.depth, event.color_after) == expected[i], event.object);
  }
  CHECK(explanation.events.back().queue == "alpha");
  CHECK(explanation.color == Rgba8{188, 188, 0, 255});
}

TEST_CASE("with four samples, explain's colour is the finished pixel's and the buffers stay unblended") {
  Scene scene = flat_scene({square("a", kWhite, {0.075, 0, 0})});
  scene.image.samples = 4;
  Renderer renderer;
  Inspector inspector(renderer, scene);
  const Explanation edge = inspector.explain({20, 16});
  CHECK(edge.color == Rgba8{188, 188, 188, 255});
  CHECK(edge.events.at(0).color_after == Rgba8{255, 255, 255, 255});
  CHECK(inspector.ids().legend.at(0).pixels == 64);
}

TEST_CASE("annotation outlines and names what was picked, inside a picture of any size") {
  Scene scene =
      flat_scene({square("a name much too long to fit in so small a picture \xC3\xA9", {0, 0, 1}, {-1.5, 1.5, 0}),
                  square("b", {0, 0, 1}, {1, -1, 0})});
  scene.image.width = scene.image.height = 128;
  Renderer renderer;
  const Image plain = renderer.render(scene);
  const Image marked = Inspector(renderer, scene).annotate(std::array{1U}, std::array{glm::ivec2(9, 9)});
  const Rgba8 color = marked.at(31, 2);
  CHECK(color != plain.at(31, 2));
  CHECK(marked.at(9, 9) == plain.at(9, 9));
  CHECK(marked.at(80, 90) == plain.at(80, 90));
  int label_pixels = 0;
  for (int i = 0; i < 64 * 64; ++i) label_pixels += marked.at(64 + i % 64, i / 64) == color ? 1 : 0;
  CHECK((label_pixels > 400 && label_pixels < 64 * 12 - 100));

  scene.image.width = scene.image.height = 1;
  Inspector tiny(renderer, scene);
  CHECK(tiny.annotate(std::array{1U, 2U}, std::array{glm::ivec2(0, 0)}).width() == 1);
  CHECK_THROWS_AS(tiny.annotate(std::array{3U}), Error);
}

}  // namespace tessera::test
