// A flat square whose normal map encodes a sphere must shade as that sphere would.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "image/srgb.hpp"
#include "twin/pass_builder.hpp"

namespace tessera::twin {
namespace {

constexpr int kSphereSide = 48;

// At a pixel or a texel, with +Y up and +Z toward the viewer. Zero where it is off the sphere, or nearly.
glm::dvec3 sphere_normal(int x, int y) {
  const glm::dvec2 at((x + 0.5) * 2 / kSphereSide - 1, 1 - (y + 0.5) * 2 / kSphereSide);
  return glm::dot(at, at) < 0.9 ? glm::dvec3(at, std::sqrt(1 - glm::dot(at, at))) : glm::dvec3(0);
}

Texture sphere_map() {
  const Image image = paint(kSphereSide, kSphereSide, [](int x, int y) {
    const glm::dvec3 code = sphere_normal(x, y) * 127.5 + 128.0;
    return Rgba8{static_cast<uint8_t>(code.x), static_cast<uint8_t>(code.y), static_cast<uint8_t>(code.z), 255};
  });
  return {.image = make_texture_image(image, {.kind = TexelKind::data})};
}

struct SphereSetting {
  glm::dvec3 degrees{0}, scale{1};
  bool flips_u = false;
  bool from_behind = false;  // The back of a bulge is a dent.
  float normal_scale = 1;
};

// The largest error in N.L. Red, green and blue are lit from three sides.
double sphere_error(const SphereSetting& setting, bool given_tangents) {
  MeshData square = rectangle(-0.5, -0.5, 1, 1, 0);
  if (setting.flips_u) std::ranges::for_each(square.uvs.values, [](glm::vec2& uv) { uv.x = 1 - uv.x; });
  if (given_tangents) square.tangents.values.assign(4, glm::vec4(1, 0, 0, 1) * (setting.flips_u ? -1.0F : 1.0F));

  PassBuilder built(kSphereSide, kSphereSide);
  const glm::dvec3 lights[] = {{0.6, 0, 0.8}, {0, -0.6, 0.8}, {-0.48, 0.64, 0.6}};
  for (int i = 0; i < 3; ++i)
    built.layer().lighting.lights.push_back({.color = glm::mat3(1)[i], .direction = lights[i]});
  const glm::dmat4 place =
      placement({kSphereSide / 2, kSphereSide / 2, 5}, setting.degrees, setting.scale * double{kSphereSide});
  Draw& draw = built.add(square, {.normal_map = sphere_map(), .normal_scale = setting.normal_scale}, place);
  draw.geometry.clockwise_front = setting.scale.x * setting.scale.y * setting.scale.z < 0;
  const Output output = run(built.pass);
  CHECK(output.visible[0].back_face == setting.from_behind);

  double worst = 0;
  for (int y = 0; y < kSphereSide; ++y) {
    for (int x = 0; x < kSphereSide; ++x) {
      const glm::dvec3 on_sphere = sphere_normal(x, y);
      if (on_sphere.z == 0) continue;
      const double bulge = setting.normal_scale * (setting.from_behind ? -1 : 1);
      const glm::dvec3 normal = glm::normalize(on_sphere * glm::dvec3(bulge, -bulge, -1));
      const Rgba8 color = output.color.at(x, y);
      const uint8_t codes[] = {color.r, color.g, color.b};
      for (int i = 0; i < 3; ++i) {
        worst = std::max(worst, std::abs(kLinearFromSrgb8[codes[i]] - std::max(-glm::dot(normal, lights[i]), 0.0)));
      }
    }
  }
  return worst;
}

}  // namespace

TEST_CASE("a normal map that encodes a sphere shades as a sphere") {
  // Eight bits in the map and eight in the picture.
  constexpr double kRounding = 0.012;
  for (const bool given_tangents : {false, true}) {
    CAPTURE(given_tangents);
    CHECK(sphere_error({}, given_tangents) < kRounding);
    CHECK(sphere_error({.degrees = {0, 0, 90}}, given_tangents) < kRounding);
    CHECK(sphere_error({.scale = {-1, 1, 1}}, given_tangents) < kRounding);
    CHECK(sphere_error({.scale = {1, -1, 0.01}}, given_tangents) < kRounding);
    CHECK(sphere_error({.flips_u = true}, given_tangents) < kRounding);
    CHECK(sphere_error({.scale = {-1, 1, 1}, .flips_u = true}, given_tangents) < kRounding);
    CHECK(sphere_error({.degrees = {0, 180, 0}, .from_behind = true}, given_tangents) < kRounding);
    CHECK(sphere_error({.scale = {1, 1, -1}, .from_behind = true}, given_tangents) < kRounding);
    CHECK(sphere_error({.normal_scale = 0.5F}, given_tangents) < kRounding);
  }
}

}  // namespace tessera::twin
