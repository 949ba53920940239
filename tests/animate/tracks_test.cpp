#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "scene/fixture.hpp"
#include "support/built_scenes.hpp"
#include "support/error_text.hpp"

namespace tessera::test {
namespace {

struct AnimationFixture : SceneFixture {
  /// A small scene with these top-level keys.
  Scene with(const std::string& keys) { return load(R"({"image": {"width": 24, "height": 24}, )" + keys + "}"); }

  /// The plain scene says in numbers what the other should come to.
  void check_alike(const std::string& animated, const std::string& plain) {
    Image picture;
    CHECK(renderer.render_into(picture, with(plain)).drew_something);
    CHECK_MESSAGE(renderer.render(with(animated)) == picture, animated);
  }

  Renderer renderer{{.threads = make_thread_pool(1)}};
};

const std::string kFront = R"("camera": {"position": [0, 0, 4]}, )";

TEST_CASE("a track mixes, steps, holds its ends and loops both ways") {
  const std::vector<Keyframe> keys{{1, {10, 0}}, {3, {20, -4}}, {4, {0, 0}}};
  const Track linear(keys), step(keys, Interpolation::step), loop(keys, Interpolation::linear, true);
  CHECK(linear.at(1.5) == std::vector{12.5, -1.0});
  CHECK(linear.at(-7)[0] == 10);
  CHECK(linear.at(99)[0] == 0);
  CHECK(step.at(2.999)[0] == 10);
  CHECK(step.at(3)[0] == 20);
  CHECK(loop.at(4)[0] == 10);
  CHECK(loop.at(7.5)[0] == 12.5);
  CHECK(loop.at(-1.5)[0] == 12.5);
  CHECK(Track({{2, {5}}}, Interpolation::smooth, true).at(9)[0] == 5);
}

TEST_CASE("a smooth track goes through its keys with one slope, and never past them") {
  const std::vector<Keyframe> keys{{0, {0}}, {1, {1}}, {3, {5}}, {3.5, {5}}, {4, {-2}}, {6, {0}}};
  for (const bool loops : {false, true}) {
    const Track track(keys, Interpolation::smooth, loops);
    CHECK(track.loops() == loops);
    const auto at = [&](double time) { return track.at(time)[0]; };
    constexpr double kStep = 1e-6;
    for (const auto& [time, value] : keys) {
      CHECK(at(time) == value[0]);
      CHECK(std::abs((at(time + kStep) - at(time)) - (at(time) - at(time - kStep))) < 1e-3 * kStep);
    }
    CHECK(at(1 + kStep) - at(1) > kStep);
    CHECK(at(3.25) == 5);
  }
}

TEST_CASE("a track that is built in code is checked") {
  CHECK_REFUSED(Track(std::vector<Keyframe>()), "at least one key");
  CHECK_REFUSED(Track({{1, {0}}, {1, {1}}}), "key 1 must be later");
  CHECK_REFUSED(Track({{0, {std::numeric_limits<double>::infinity()}}}), "finite");
  CHECK_REFUSED(Track({{0, {0}}, {1, {1, 2}}}), "as many numbers");

  Renderer renderer;
  Scene scene = flat_scene({square("card", {1, 0, 0})});
  scene.time = 0;
  scene.objects[0].animate = {{"position", Track({{0, {1}}})}};
  CHECK_REFUSED(renderer.render(scene), R"(object "card": the values in the track for "position" must have 3 numbers)");
  scene.objects[0].animate = {{"positon", Track({{0, {1, 2, 3}}})}};
  CHECK_REFUSED(renderer.render(scene), R"(did you mean "position")");
}

TEST_CASE_FIXTURE(AnimationFixture, "tracks set the keys of objects, cameras, lights and sprites") {
  const std::string animated = R"(
    "camera": {"position": [0, 0, 9], "animate": {"position": [[0, [0, 0, 3]], [2, [2, 0, 5]]], "fov": [[0, 30], [2, 50]]}},
    "lights": [{"type": "point", "position": [0, 1, 3], "animate": {"intensity": [[0, 0], [4, 24]]}}],
    "objects": [{"mesh": "cube", "animate": {"rotation": [[0, [0, 0, 0]], [8, [80, 720, 0]]], "scale": [[0, 1], [2, 2]]}},
                {"mesh": "sphere", "scale": 3, "animate": {"visible": [[0, false], [1.1, true]]}}],
    "sprites": [{"rect": [0, 0, 1, 1], "animate": {"rect": [[0, [0, 0, 4, 4]], [2, [8, 0, 4, 8]]]}}])";
  check_alike(animated + R"(, "time": 1)", R"(
    "camera": {"position": [1, 0, 4], "fov": 40}, "lights": [{"type": "point", "position": [0, 1, 3], "intensity": 6}],
    "objects": [{"mesh": "cube", "rotation": [10, 90, 0], "scale": 1.5}], "sprites": [{"rect": [4, 0, 4, 6]}])");
  check_alike(animated, R"(
    "camera": {"position": [0, 0, 9]}, "lights": [{"type": "point", "position": [0, 1, 3]}],
    "objects": [{"mesh": "sphere", "scale": 3}], "sprites": [{"rect": [0, 0, 1, 1]}])");
}

TEST_CASE_FIXTURE(AnimationFixture, "instances follow an animated material in the keys that they don't state") {
  const auto shown = [&](const std::string& keys) {
    const Scene scene = with(kFront + R"("time": 1, "materials": {"base": {"type": "unlit", "animate":
      {"color": [[0, "#000"], [2, "#f00"]]}}}, "objects": [{"mesh": "quad", )" +
                             keys + "}]");
    return renderer.render(scene).at(12, 12);
  };
  const Rgba8 half_red{188, 0, 0, 255}, green{0, 255, 0, 255};
  CHECK(shown(R"("material": "base")") == half_red);
  CHECK(shown(R"("material": {"extends": "base", "animate": {"shininess": [[0, 1]]}})") == half_red);
  CHECK(shown(R"("material": {"extends": "base", "color": "#0f0"})") == green);
  CHECK(shown(R"("material": {"extends": "base", "animate": {"color": [[0, "#0f0"]]}})") == green);
  CHECK(shown(R"("material": "base", "override": {"color": "#0f0"})") == green);
  CHECK(shown(R"("material": "base", "override": {"animate": {"opacity": [[0, 1], [2, 0]]}})").r == 137);
}

TEST_CASE("a live instance follows later edits of its base, and a copy doesn't") {
  const auto base = unlit({1, 0, 0});
  const auto faint =
      std::make_shared<Material>(Material{.opacity = 0.5F, .extends = base, .own_keys = {std::string("opacity")}});
  Scene scene = flat_scene({square("live", {}), square("copy", {}, {-1.5, 0, 0})});
  scene.objects[0].material = std::make_shared<Material>(Material{.extends = faint});
  scene.objects[1].material = std::make_shared<Material>(*base);
  base->color = {0, 0, 1};
  base->opacity = 0.1F;
  Renderer renderer;
  const Image picture = renderer.render(scene);
  CHECK(picture.at(17, 17) == Rgba8{0, 0, 188, 255});
  CHECK(picture.at(4, 17) == Rgba8{255, 0, 0, 255});

  faint->own_keys = {"opacty"};
  CHECK_REFUSED(renderer.render(scene), R"(did you mean "opacity")");
  base->extends = faint;
  CHECK_REFUSED(renderer.render(scene), "in a cycle");
  base->extends.reset();
}

TEST_CASE("update functions run once each, in the order of the ids") {
  Scene scene = flat_scene({square("a", {}), square("c", {})});
  scene.objects[0].children = {square("b", {})};
  scene.objects[0].visible = false;
  scene.screens.push_back({.objects = {square("d", {})}});
  std::string order;
  for (const char* name : {"d", "c", "b", "a"}) {
    find_object(scene, name)->update = [&](Object& object, double time) {
      order += object.name;
      object.position.x = time;
    };
  }
  update_scene(scene, 2);
  Renderer().render(scene);
  CHECK(order == "abcd");
  CHECK(scene.time == 2);
  CHECK(scene.objects[1].position.x == 2);
}

TEST_CASE_FIXTURE(AnimationFixture, "lights and cameras ride on their parents") {
  const std::string objects = R"("objects": [{"mesh": "sphere", "scale": 2}, {"position": [1, 0, 0], "children": [
    {"name": "arm", "scale": 2, "animate": {"rotation": [[0, [0, 0, 0]], [2, [0, 180, 0]]]}}]}], "time": 1, )";
  const std::string plain = objects + R"("camera": {"position": [5, 0, 0], "target": [1, 0, 0]},
    "lights": [{"type": "spot", "position": [3, 2, 0], "direction": [-1, -1, 0], "intensity": 9, "shadows": {"size": 32}}])";
  const std::string lights = R"("lights": [{"type": "spot", "parent": "arm", "position": [0, 1, 1],
    "direction": [0, -1, -1], "intensity": 9, "shadows": {"size": 32}}])";
  check_alike(objects + R"("camera": {"parent": "arm", "position": [0, 0, 2]}, )" + lights, plain);
  check_alike(objects + R"("camera": {"parent": "arm",
    "extrinsics": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 2], [0, 0, 0, 1]]}, )" +
                  lights,
              plain);
}

TEST_CASE_FIXTURE(AnimationFixture, "framing, picks and standing on terrain see the posed scene") {
  write_image("flat.png");
  const auto standing = [](const std::string& hill, const std::string& cube) {
    return R"("time": 1, "objects": [{"name": "hill", "mesh": {"heightmap": "flat.png", "size": 4}, )" + hill +
           R"(}, {"name": "cube", "mesh": "cube", "on": "hill", )" + cube + "}]";
  };
  const std::string animated = standing(R"("animate": {"position": [[0, [0, 0, 0]], [2, [0, 6, 0]]]})",
                                        R"("animate": {"position": [[0, [0, 0.5, 0]], [2, [2, 0.5, 0]]]})");
  check_alike(animated, standing(R"("position": [0, 3, 0])", R"("position": [1, 0.5, 0])"));
  const Scene scene = with(animated);
  const std::vector<Hit> hits = Inspector(renderer, scene).cast({{1.2, 9, 0.1}, {0, -1, 0}});
  REQUIRE(hits.size() == 2);
  CHECK(hits[0].object == "cube");
  CHECK(hits[0].position.y == doctest::Approx(4));
}

TEST_CASE_FIXTURE(SceneFixture, "bad tracks and parents are refused with their places") {
  const auto track = [&](const std::string& text, std::string_view part) {
    check_refusal(R"({"objects": [{"animate": )" + text + "}]}", part);
  };
  track(R"({"scale": [[1, 1], [1, 2]]})", "/objects/0/animate/scale/1/0: times must rise");
  track(R"({"scale": []})", "/objects/0/animate/scale: expected a list of keys");
  track(R"({"position": [0, 1, 2]})", "/objects/0/animate/position/0: expected a key, [time, value]");
  track(R"({"position": [[0, 1]]})", "/objects/0/animate/position/0/1: expected a list of 3");
  track(R"({"mesh": [[0, "cube"]]})", R"("mesh" cannot be animated)");
  track(R"({"scale": {"keys": [[0, 1]], "interpolation": "cubic"}})", "/objects/0/animate/scale/interpolation");
  check_refusal(R"({"materials": {"a": {"animate": {"opacity": [[0, 2]]}}}})", "/materials/a/animate/opacity/0/1");
  check_refusal(R"({"lights": [{"type": "ambient", "animate": {"range": [[0, 2]]}}]})", "an ambient light has no such");
  check_refusal(R"({"lights": [{"type": "point", "parent": "lamb"}], "objects": [{"name": "lamp"}]})",
                R"(/lights/0/parent: no object is named "lamb"; did you mean "lamp")");
  check_refusal(R"({"camera": {"parent": "b"}, "objects": [{"follow_camera": true, "children": [{"name": "b"}]}]})",
                "/camera/parent: this forms a cycle");
}

}  // namespace
}  // namespace tessera::test
