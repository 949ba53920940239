// Shadows, against geometry and against rays cast toward the light.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/built_scenes.hpp"
#include "support/error_text.hpp"

namespace tessera::test {
namespace {

Light sun_along(const glm::dvec3& direction, int size = 1024) {
  return {.direction = direction, .shadows = Shadows{.size = size}};
}

// Aimed at the origin, where it is about as bright as a sun.
Light lamp_at(LightType type, const glm::dvec3& position, double cone = 45) {
  return {.type = type,
          .intensity = static_cast<float>(std::max(glm::dot(position, position), 1e-4)),
          .direction = -position,
          .position = position,
          .inner_angle = cone,
          .outer_angle = cone,
          .shadows = Shadows{.size = 512}};
}

std::vector<Light> each_kind_from(const glm::dvec3& place) {
  return {sun_along(-place), lamp_at(LightType::spot, place), lamp_at(LightType::spot, place, 120),
          lamp_at(LightType::point, place)};
}

Image without_shadows(Renderer& renderer, Scene scene) {
  for (Light& light : *scene.lights) light.shadows.reset();
  return renderer.render(scene);
}

int darkest_shadow(Renderer& renderer, const Scene& scene) {
  const Image plain = without_shadows(renderer, scene);
  const Image shadowed = renderer.render(scene);
  REQUIRE(std::ranges::any_of(plain.pixels(), [](Rgba8 pixel) { return pixel.r > 20; }));
  int most = 0;
  for (size_t i = 0; i < plain.pixels().size(); ++i)
    most = std::max(most, plain.pixels()[i].r - shadowed.pixels()[i].r);
  return most;
}

// A wall at z = 0 and, out of sight at z = 2, a card over -4 < x < -2 and -1 < y < 1. A unit is 100 pixels.
Scene wall_and_card(const Light& light) {
  Scene scene = flat_scene({shape(Shape::quad, "wall", {0, 0, 0}, 1000), shape(Shape::quad, "card", {-3, 0, 2}, 2)});
  scene.image = {.width = 400, .height = 8};
  scene.camera.height = 0.08;
  scene.lights = {light};
  return scene;
}

Scene props_on_floor(double floor_side) {
  Scene scene{.image = {.width = 72, .height = 48},
              .camera = {.position = glm::dvec3(1, 3, 4), .target = glm::dvec3(0, 0.3, 0)},
              .objects = {shape(Shape::plane, "floor", {0, 0, 0}, floor_side), shape(Shape::cube, "", {-1.2, 0.5, 0}),
                          shape(Shape::cube, "", {0.3, 1.1, 0.4}, 0.6), shape(Shape::cube, "", {1.2, 0.4, -0.6}, 0.8)}};
  scene.objects[2].rotation = {20, 30, 40};
  return scene;
}

// Puts all of the scene but its lights somewhere else, at another size.
Scene moved_and_scaled(Scene scene, const glm::dvec3& origin, double scale) {
  scene.objects = {{.position = origin, .scale = glm::dvec3(scale), .children = scene.objects}};
  scene.camera.position = origin + *scene.camera.position * scale;
  scene.camera.target = origin + *scene.camera.target * scale;
  scene.camera.height = 4 * scale;
  return scene;
}

enum class RayVerdict { nothing, lit, shadowed };

// For each pixel, the face that it shows and whether a ray from there reaches the light.
std::vector<std::pair<RayVerdict, glm::dvec3>> trace_shadows(Renderer& renderer, const Scene& scene) {
  const Light& light = scene.lights->front();
  std::vector<glm::ivec2> pixels(static_cast<size_t>(scene.image.width) * scene.image.height);
  for (int i = 0; i < std::ssize(pixels); ++i) pixels[i] = {i % scene.image.width, i / scene.image.width};
  Inspector inspector(renderer, scene);
  std::vector<std::pair<RayVerdict, glm::dvec3>> traced;
  for (const std::optional<Hit>& hit : inspector.pick(pixels)) {
    traced.emplace_back(RayVerdict::nothing, hit ? hit->normal : glm::dvec3(0));
    if (!hit) continue;
    const bool is_sun = light.type == LightType::directional;
    const glm::dvec3 toward = is_sun ? -light.direction : light.position - hit->position;
    const std::vector<Hit> met = inspector.cast({hit->position + hit->normal * (hit->distance * 1e-4), toward});
    const bool blocked = !met.empty() && (is_sun || met.front().distance < glm::length(toward));
    traced.back().first = blocked ? RayVerdict::shadowed : RayVerdict::lit;
  }
  return traced;
}

// Each pixel whose neighbours all have its face and its verdict must be as without shadows, or black. Four samples
// move the look-up by half a pixel, so there the neighbours reach further.
void check_against_rays(Renderer& renderer, const Scene& scene) {
  const auto traced = trace_shadows(renderer, scene);
  const Image plain = without_shadows(renderer, scene);
  const Image picture = renderer.render(scene);
  const int width = picture.width();
  const int reach = scene.image.samples == 1 ? 1 : 2;
  const int side = 2 * reach + 1;
  int shadowed = 0;
  int acne = 0;
  int leaks = 0;
  for (int y = reach; y + reach < picture.height(); ++y) {
    for (int x = reach; x + reach < width; ++x) {
      const auto& [verdict, normal] = traced[y * width + x];
      bool settled = plain.at(x, y).r > 0;
      for (int i = 0; i < side * side; ++i) {
        const auto& other = traced[(y + i / side - reach) * width + x + i % side - reach];
        settled = settled && other.first == verdict && glm::dot(other.second, normal) > 0.99;
      }
      if (!settled) continue;
      shadowed += verdict == RayVerdict::shadowed ? 1 : 0;
      leaks += verdict == RayVerdict::shadowed && picture.at(x, y).r > 0 ? 1 : 0;
      acne += verdict == RayVerdict::lit && picture.at(x, y).r + 1 < plain.at(x, y).r ? 1 : 0;
    }
  }
  CHECK(shadowed > 10);
  CHECK(acne == 0);
  CHECK(leaks == 0);
}

TEST_CASE("a shadow's edge falls where the light's rays graze the caster, and is soft") {
  Renderer renderer;
  // A sun's ray past the card's edge at x = -2 lands at -0.5; one from the lamp at (-4.5, 0, 6) lands at -0.75.
  for (const Light& light : each_kind_from({-4.5, 0, 6})) {
    CAPTURE(light.type);
    CAPTURE(light.outer_angle);
    Scene scene = wall_and_card(light);
    const bool is_sun = light.type == LightType::directional;
    scene.lights->front().shadows->size = is_sun ? 128 : 1024;
    const Image plain = without_shadows(renderer, scene);
    const Image picture = renderer.render(scene);
    double edge = -2;
    int soft = 0;
    for (int x = 0; x < picture.width(); ++x) {
      const double lit = srgb(picture.at(x, 4).r / 255.0, 0, 0).r / srgb(plain.at(x, 4).r / 255.0, 0, 0).r;
      edge += (1 - lit) / 100;
      soft += lit > 0 && lit < 1 ? 1 : 0;
    }
    // A texel is at most 0.015 on the wall, and the lift moves an edge by less than two.
    CHECK(std::abs(edge - (is_sun ? -0.5 : -0.75)) < 0.03);
    CHECK(soft >= 2);
    CHECK(soft <= 8);
  }
}

TEST_CASE("shadows agree with rays at any scale and place, through either lens") {
  Renderer renderer;
  const glm::dvec3 survey(5e5, 300, 4.2e6);
  for (const auto& [origin, scale] : {std::pair{glm::dvec3(0), 1e-6}, {glm::dvec3(0), 1e9}, {survey, 1}}) {
    int variant = 0;
    for (Light light : each_kind_from(glm::dvec3(-3, 4, -1) * scale)) {
      CAPTURE(origin.x + scale);
      CAPTURE(variant);
      Scene scene = moved_and_scaled(props_on_floor(20), origin, scale);
      light.position += origin;
      scene.lights = {light};
      scene.image.samples = variant++ % 2 == 0 ? 1 : 4;
      check_against_rays(renderer, scene);
      scene.camera.projection = Projection::orthographic;
      check_against_rays(renderer, scene);
    }
  }
}

TEST_CASE("a point light casts through every face of its cube") {
  Scene scene = props_on_floor(20);
  scene.objects.push_back(shape(Shape::cube, "", {0.1, 0.2, 0.7}, 0.2));
  scene.objects.push_back(shape(Shape::cube, "room", {0, 0, 0}, 5));
  scene.objects.back().raster.cull = Cull::front;
  scene.objects[0].mesh = make_shape(Shape::plane);
  scene.lights = {lamp_at(LightType::point, {0.1, 0.5, 0.3})};
  scene.lights->front().intensity = 3;
  scene.image = {.width = 96, .height = 96};
  Renderer renderer;
  for (const glm::dvec3& eye : {glm::dvec3(2, 2, 2), glm::dvec3(-2, 1.5, -2)}) {
    scene.camera = {.position = eye, .target = glm::dvec3(0, 1, 0), .fov = 110};
    check_against_rays(renderer, scene);
  }
}

TEST_CASE("a huge floor of any convex shape wastes no texels") {
  Renderer renderer;
  for (const Shape kind : {Shape::plane, Shape::cube, Shape::cylinder}) {
    for (const double side : {1e3, 1e5}) {
      CAPTURE(kind);
      CAPTURE(side);
      Scene scene = props_on_floor(side);
      scene.objects[0].mesh = make_shape(kind);
      scene.objects[0].scale.y = 1;
      scene.objects[0].position.y = kind == Shape::plane ? 0 : -0.5;
      scene.camera.position = {1, 1.8, 4};
      scene.camera.fov = 50;
      scene.lights = {sun_along({3, -4, 2}, 2048)};
      check_against_rays(renderer, scene);
    }
  }
}

TEST_CASE("the fit loses no shadow") {
  Scene scene = props_on_floor(50);
  scene.lights = {sun_along({3, -4, 1})};
  SUBCASE("of a caster far out of sight") {
    scene.objects = {scene.objects[0], shape(Shape::cube, "", {-300, 400, -100})};
  }
  SUBCASE("of the floor on what is under it") {
    scene.objects[0].position.y = 5;
    scene.objects[1].casts_shadow = false;
  }
  SUBCASE("of a box on its own inside") {
    scene.objects = {shape(Shape::cube, "", {0, 0, 0}, 3)};
    scene.objects[0].raster.cull = Cull::front;
  }
  SUBCASE("on a floor that casts none") { scene.objects[0].casts_shadow = false; }
  Renderer renderer;
  check_against_rays(renderer, scene);
}

TEST_CASE("a convex surface never shadows itself, however coarse it is and however low the light") {
  Renderer renderer;
  Dice dice(7);
  for (const Shape kind : {Shape::sphere, Shape::cylinder, Shape::cone, Shape::cube}) {
    for (const Light& light : each_kind_from(glm::dvec3(3, 0.5, 1.5) + dice.point(-1, 1))) {
      CAPTURE(kind);
      CAPTURE(light.type);
      // The second object is out of the light's way, and keeps the first from being taken for a floor.
      Scene scene{.image = {.width = 96, .height = 96},
                  .camera = {.position = glm::dvec3(0, 0.5, 2)},
                  .lights = {{light}},
                  .objects = {shape(kind), shape(Shape::quad, "", {-1, 0, -1}, 3)}};
      scene.objects[1].casts_shadow = false;
      scene.objects[1].override = [](Material& material) { material.color = Color(0); };
      CHECK(darkest_shadow(renderer, scene) <= 2);
    }
  }
  for (const double height : {0.3, 0.03}) {
    for (const Light& light : each_kind_from({4, height, 1})) {
      Scene scene = props_on_floor(6);
      scene.objects = {scene.objects[0], shape(Shape::cube, "", {0, -1, 0}, 1.9)};
      scene.lights = {light};
      scene.lights->front().intensity *= 10;
      CHECK(darkest_shadow(renderer, scene) <= 2);
    }
  }
}

TEST_CASE("hills under a high sun have no shadows, and with four samples only stray pixels of ridges are darker") {
  constexpr int kSide = 48;
  std::vector<float> heights;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      heights.push_back(static_cast<float>(0.5 + 0.3 * std::sin(column * 0.3) * std::cos(row * 0.25) +
                                           0.1 * std::sin(column * 0.7 + row * 0.5)));
    }
  }
  Scene scene{.image = {.width = 192, .height = 128},
              .camera = {.position = glm::dvec3(1, 3, 9)},
              .lights = {{sun_along({0.3, -2, -0.6}, 2048)}},
              .objects = {{.mesh = make_terrain(heights, kSide, kSide, {10, 1.5, 10})}}};
  Renderer renderer;
  CHECK(darkest_shadow(renderer, scene) == 0);
  scene.image.samples = 4;
  const Image plain = without_shadows(renderer, scene);
  const Image picture = renderer.render(scene);
  size_t darker = 0;
  for (size_t i = 0; i < plain.pixels().size(); ++i) darker += picture.pixels()[i] == plain.pixels()[i] ? 0 : 1;
  CHECK(darker <= plain.pixels().size() / 500);
}

TEST_CASE("a shadow starts at the foot of a wall that has no thickness") {
  Renderer renderer;
  for (Light light : each_kind_from({-2, 0, 2})) {
    CAPTURE(light.type);
    light.shadows = Shadows{};
    Scene scene = wall_and_card(light);
    scene.objects[1].position = {0, 0, 1};
    scene.objects[1].rotation = {0, 90, 0};
    const Image picture = renderer.render(scene);
    CHECK(picture.at(199, 4).r > 180);
    CHECK(picture.at(200, 4).r == 0);
  }
}

TEST_CASE("what casts a shadow") {
  Renderer renderer;
  // The card's shadow covers -1 < x < 1.
  Scene scene = wall_and_card(sun_along({3, 0, -2}));
  Object& card = scene.objects[1];
  const auto halves = [&] {
    const Image picture = renderer.render(scene);
    return std::string{picture.at(150, 4).r == 0 ? '#' : '.', picture.at(250, 4).r == 0 ? '#' : '.'};
  };
  const auto with = [&](const Material& material) {
    card.material = std::make_shared<Material>(material);
    return halves();
  };
  CHECK(halves() == "##");
  SUBCASE("a cut-out casts its shape") {
    CHECK(with({.texture = half_clear_texture(), .alpha_cutoff = 0.5F}) == ".#");
    CHECK(with({.texture = half_clear_texture()}) == "##");
  }
  SUBCASE("a blended part casts where it is at least half opaque, and a glow never") {
    CHECK(with({.texture = half_clear_texture(), .blend = Blend::alpha}) == ".#");
    CHECK(with({.opacity = 0.5F}) == "##");
    CHECK(with({.opacity = 0.4F}) == "..");
    CHECK(with({.blend = Blend::add}) == "..");
  }
  SUBCASE("either side does") {
    card.rotation.y = 180;
    CHECK(halves() == "##");
  }
  SUBCASE("nothing that is told not to") {
    card.casts_shadow = false;
    CHECK(halves() == "..");
  }
  SUBCASE("nothing hidden") {
    card.visible = false;
    CHECK(halves() == "..");
  }
  SUBCASE("nothing on another screen") {
    scene.screens.push_back({.objects = {card}});
    scene.objects.pop_back();
    CHECK(halves() == "..");
  }
  SUBCASE("each light has its own casters") {
    scene.lights->push_back(scene.lights->front());
    scene.lights->front().color = {1, 0, 0};
    scene.lights->front().shadows->casters = match_terms({"name:card"});
    scene.lights->back().color = {0, 1, 0};
    scene.lights->back().shadows->casters = match_terms({"name:wall"});
    const Rgba8 pixel = renderer.render(scene).at(200, 4);
    CHECK(pixel.r == 0);
    CHECK(pixel.g > 150);
  }
}

TEST_CASE("too many shadow texels are refused") {
  Light light = lamp_at(LightType::point, {0, 0, 3});
  light.shadows->size = kMaxShadowSize;
  Scene scene = wall_and_card(light);
  scene.lights->push_back(light);
  CHECK_REFUSED(Renderer().render(scene), "805306368 texels, and the limit is 536870912");
}

Scene scene_with_every_light(int samples) {
  Scene scene = props_on_floor(20);
  scene.image.samples = samples;
  scene.lights = each_kind_from({-3, 4, -1});
  for (Light& light : *scene.lights) light.intensity *= 0.2F;
  Image face(2, 2);
  face.at(0, 0) = {250, 90, 20, 255};
  scene.skybox = {make_sky_image({face, face, face, face, face, face}), true};
  for (const float roughness : {0.1F, 0.7F}) {
    scene.objects.push_back(shape(Shape::sphere, "", {roughness * 3 - 1, 0.5, 1.2}));
    scene.objects.back().material =
        std::make_shared<Material>(Material{.type = MaterialType::pbr, .metallic = 0.5F, .roughness = roughness});
  }
  return scene;
}

TEST_CASE("shadows and sky light are the same on every SIMD target, with any threads, and when explained") {
  for (const int samples : {1, 4}) {
    const Scene scene = scene_with_every_light(samples);
    Renderer renderer({.threads = make_thread_pool(1)});
    const Image expected = renderer.render(scene);
    REQUIRE(darkest_shadow(renderer, scene) > 50);
    for (const std::string& simd : simd_targets()) {
      CAPTURE(simd);
      CHECK(Renderer({.threads = make_thread_pool(3), .simd = simd}).render(scene_with_every_light(samples)) ==
            expected);
    }
    Inspector inspector(renderer, scene);
    for (int x = 0; x < expected.width(); x += 3) CHECK(inspector.explain({x, 28}).color == expected.at(x, 28));
  }
}

}  // namespace
}  // namespace tessera::test
