// Framing, orbiting and the default rig.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

#include "frame/orbit.hpp"
#include "query/summary.hpp"
#include "support/built_scenes.hpp"

namespace tessera::test {
namespace {

/// The box of the pixels that the objects cover.
Rect covered(Renderer& renderer, const Scene& scene, const Predicate& filter = {}) {
  glm::ivec2 low(kMaxImageSide);
  glm::ivec2 high(0);
  for (const Region& region : Inspector(renderer, scene, filter).ids().legend) {
    low = glm::min(low, {region.box.x, region.box.y});
    high = glm::max(high, {region.box.x + region.box.width, region.box.y + region.box.height});
  }
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

/// The free pixels to the left, above, to the right and below.
glm::ivec4 margins(Renderer& renderer, const Scene& scene) {
  const Rect box = covered(renderer, scene);
  return {box.x, box.y, scene.image.width - box.x - box.width, scene.image.height - box.y - box.height};
}

int least_of(const glm::ivec4& v) { return std::min({v.x, v.y, v.z, v.w}); }

void check_tight_and_centred(Renderer& renderer, const Scene& scene) {
  const glm::ivec4 free = margins(renderer, scene);
  CHECK(std::abs(free.x - free.z) <= 2);
  CHECK(std::abs(free.y - free.w) <= 2);
  const double share =
      std::max(1 - double(free.x + free.z) / scene.image.width, 1 - double(free.y + free.w) / scene.image.height);
  CHECK(share > 0.87);
  CHECK(share < 0.91);
}

Camera settled_camera(Renderer& renderer, const Scene& scene, const Predicate& filter = {}) {
  return summarize(renderer, scene, filter).camera;
}

}  // namespace

TEST_CASE("framing is tight and centred for any shape of scene, picture and lens") {
  Renderer renderer;
  for (int seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Scene scene{.image = {.width = 160 + dice.below(200), .height = 160 + dice.below(200)}};
    scene.camera.view = {dice.between(-180, 180), dice.between(-90, 90)};
    scene.camera.fov = dice.between(10, 90);
    if (seed % 3 == 1) scene.camera.projection = Projection::orthographic;
    if (seed % 3 == 2) scene.camera.intrinsics = Intrinsics{500, 540, 250, 280, 640, 480};
    const double unit = std::array{1.0, 1e-6, 1e9, 1.0, 1.0}[seed % 5];
    const glm::dvec3 site(seed % 5 == 3 ? 1e9 : 0);
    for (int i = 0; i < 3; ++i) {
      Object& object =
          scene.objects.emplace_back(shape(i == 0 ? Shape::cube : Shape::sphere, "", site + unit * dice.point(-1, 1)));
      object.scale = unit * dice.point(0.5, 2);
      object.rotation = dice.point(0, 360);
    }
    check_tight_and_centred(renderer, scene);
  }
}

TEST_CASE("framing copes with flat, thin, point-sized and empty scenes") {
  Renderer renderer;
  Scene scene{.image = {.width = 200, .height = 160}, .objects = {shape(Shape::plane)}};
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    scene.camera = {.view = {0, 90}, .projection = projection};
    scene.objects = {shape(Shape::plane)};
    check_tight_and_centred(renderer, scene);

    scene.objects = {
        {.mesh = make_mesh({.positions = {{1e9, 5, 5}}, .indices = {0}, .sections = {{Topology::points, 1}}}),
         .raster = {.point_size = 4}}};
    CHECK(covered(renderer, scene) == Rect{98, 78, 4, 4});

    scene.objects = {shape(Shape::cube)};
    scene.objects[0].scale = {0.01, 10, 0.01};
    CHECK(covered(renderer, scene).width > 0);

    for (const std::vector<Object>& nothing :
         {std::vector<Object>{}, {Object{}}, {shape(Shape::cube, "", {1, 2, 3}, 0)}}) {
      scene.objects = nothing;
      Image picture;
      CHECK_FALSE(renderer.render_into(picture, scene).drew_something);
    }
  }
}

TEST_CASE("framing ignores what is hidden, filtered out, scaled to nothing or following the camera") {
  Renderer renderer;
  Scene scene{.objects = {shape(Shape::cube)}};
  const Camera alone = settled_camera(renderer, scene);
  CHECK(glm::distance(glm::normalize(*alone.position - *alone.target), glm::dvec3(0.46984631, 0.34202014, 0.81379768)) <
        1e-7);

  scene.objects.resize(5, shape(Shape::sphere, "", {9, 0, 0}));
  scene.objects[1].visible = false;
  scene.objects[2].tags = {"extra"};
  scene.objects[3].scale = {0, 0, 0};
  scene.objects[4].follow_camera = true;
  scene.screens = {{.objects = {shape(Shape::cube, "", {0, 50, 0})}, .camera = Camera{}}};
  CHECK(settled_camera(renderer, scene, match_terms({}, {"tag:extra"})).position == alone.position);
  CHECK(settled_camera(renderer, scene).position != alone.position);
}

TEST_CASE("framing keeps a given target in the middle, and stays behind a given near plane") {
  Renderer renderer;
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    Scene scene{.image = {.width = 200, .height = 160},
                .camera = {.target = glm::dvec3(1, 0.5, 0), .projection = projection},
                .objects = {shape(Shape::cube)}};
    CHECK(glm::distance(glm::dvec2(Inspector(renderer, scene).project({1, 0.5, 0})), {100, 80}) < 1e-9);
    const int least = least_of(margins(renderer, scene));
    CHECK((least >= 8 && least <= 11));

    scene.camera.near = 20;
    CHECK(Inspector(renderer, scene).project({0.5, 0.5, 0.5}).z > 20);
  }
}

TEST_CASE("looking straight down has -Z at the top, and straight up +Z") {
  Renderer renderer;
  for (const double height : {5.0, -5.0}) {
    const Scene scene{.camera = {.position = glm::dvec3(0, height, 0)}};
    const glm::dvec3 seen = Inspector(renderer, scene).project({1, 0, -height / 5});
    CHECK((seen.x > 400 && seen.y < 300 && seen.z == 5));
  }
}

TEST_CASE("an orthographic camera sees the sky as a perspective one does") {
  std::array<Image, 6> faces;
  for (int i = 0; i < 6; ++i) (faces[i] = Image(1, 1)).at(0, 0) = {static_cast<uint8_t>(50 * i), 0, 0, 255};
  Scene scene{.image = {.width = 24, .height = 16},
              .camera = {.position = glm::dvec3(1, 1, 1), .fov = 100},
              .skybox = Skybox{make_sky_image(faces)}};
  const Image in_perspective = Renderer().render(scene);
  CHECK(in_perspective.at(0, 0) != in_perspective.at(23, 15));
  scene.camera.projection = Projection::orthographic;
  CHECK(Renderer().render(scene) == in_perspective);
}

TEST_CASE("the default rig turns with the camera, and leaves white neither white nor black") {
  Scene scene{.image = {.width = 64, .height = 64, .background = std::nullopt},
              .objects = {{.mesh = make_shape(Shape::sphere, 128)}}};
  const Image first = Renderer().render(scene);
  scene.camera.view = {200, -50};
  const Image second = Renderer().render(scene);
  int darkest = 255, lightest = 0, change = 0;
  for (size_t i = 0; i < first.pixels().size(); ++i) {
    const Rgba8 a = first.pixels()[i];
    const Rgba8 b = second.pixels()[i];
    if (a.a == 0 || b.a == 0) continue;
    darkest = std::min<int>(darkest, a.g);
    lightest = std::max<int>(lightest, a.g);
    change = std::max(change, std::abs(a.g - b.g));
  }
  CHECK(change <= 4);
  CHECK(darkest > 80);
  CHECK((lightest > 215 && lightest < 240));
}

TEST_CASE("a turntable circles the target from where the camera is") {
  Renderer renderer;
  Scene scene{.camera = {.position = glm::dvec3(1, 2, 8), .target = glm::dvec3(1, 0, 3)}};
  const Turntable turntable(renderer, scene, {}, 4);
  CHECK(turntable.camera(0).position == scene.camera.position);
  CHECK(turntable.camera(1).position == glm::dvec3(6, 2, 3));
  CHECK(turntable.camera(1).target == scene.camera.target);
  CHECK(viewed_from(scene.camera, {180, 0}).position == glm::dvec3(1, 0, 3 - std::sqrt(29.0)));

  // The same pose as extrinsics circles the middle of the scene.
  scene.objects = {shape(Shape::cube, "", {1, 0, 3})};
  scene.camera = {.extrinsics = glm::dmat4({1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {-1, 2, 8, 1})};
  scene.camera = Turntable(renderer, scene, {}, 4).camera(1);
  const Ray axis = Inspector(renderer, scene).ray_through({400, 300});
  CHECK(glm::distance(axis.origin, {6, 2, 3}) + glm::distance(axis.direction, {-1, 0, 0}) < 1e-12);
}

TEST_CASE("a framed turntable neither cuts off nor pumps, and starts as the plain picture if it can") {
  Renderer renderer;
  for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
    Scene scene{.image = {.width = 120, .height = 90},
                .camera = {.projection = projection},
                .objects = {shape(Shape::cylinder, "", {5, 6, 7})}};
    Scene frame = scene;
    frame.camera = Turntable(renderer, scene, {}, 12).camera(0);
    CHECK(renderer.render(frame) == renderer.render(scene));

    frame.objects[0].scale = scene.objects[0].scale = {1, 1, 9};
    const Turntable turntable(renderer, scene, {}, 12);
    int least = 90;
    for (int i = 0; i < 12; ++i) {
      frame.camera = turntable.camera(i);
      least = std::min(least, least_of(margins(renderer, frame)));
      CHECK(frame.camera.height == turntable.camera(0).height);
      CHECK(glm::distance(*frame.camera.position, {5, 6, 7}) ==
            doctest::Approx(glm::distance(*turntable.camera(0).position, {5, 6, 7})));
    }
    CHECK((least >= 4 && least <= 8));
  }
}

}  // namespace tessera::test
