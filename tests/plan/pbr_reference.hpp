// A `pbr` ball, and glTF's formulas in doubles to hold it against.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "support/built_scenes.hpp"

namespace tessera::test {

using std::numbers::pi;

inline Material pbr(Color color, float metallic, float roughness) {
  return {.type = MaterialType::pbr, .color = color, .metallic = metallic, .roughness = roughness};
}

// Unlit, and seen along -Z.
inline Scene pbr_ball(const Material& material) {
  Scene scene = flat_scene({{.mesh = make_shape(Shape::sphere, 48), .scale = glm::dvec3(3.8)}});
  scene.objects[0].material = std::make_shared<Material>(material);
  scene.lights.emplace();
  return scene;
}

// Calls `expected(normal)` for pixels all over the ball, and returns the largest error in 8-bit levels.
inline double worst_error(const Scene& scene, const std::function<glm::dvec3(const glm::dvec3&)>& expected,
                          int step = 1) {
  Renderer renderer;
  const Image picture = renderer.render(scene);
  const PixelMap<glm::vec3> normals = Inspector(renderer, scene).normals();
  REQUIRE(normals.at(kMiddle.x, kMiddle.y).z > 0.9);
  double worst = 0;
  for (size_t i = 0; i < normals.values.size(); i += step) {
    if (normals.values[i].z <= 0) continue;
    const glm::dvec3 light = glm::clamp(expected(glm::normalize(glm::dvec3(normals.values[i]))), 0.0, 1.0);
    const Rgba8 pixel = picture.pixels()[i];
    for (int c = 0; c < 3; ++c) {
      const double encoded = light[c] < 0.0031308 ? 12.92 * light[c] : 1.055 * std::pow(light[c], 1 / 2.4) - 0.055;
      worst = std::max(worst, std::abs(255 * encoded - glm::dvec3(pixel.r, pixel.g, pixel.b)[c]));
    }
  }
  return worst;
}

inline double ggx(double alpha, double cosine) {
  return cosine > 0 ? alpha * alpha / (pi * std::pow(cosine * cosine * (alpha * alpha - 1) + 1, 2)) : 0;
}

// Appendix B of glTF 2.0.
inline glm::dvec3 gltf_brdf(const Material& material, const glm::dvec3& n, const glm::dvec3& l, const glm::dvec3& v) {
  const glm::dvec3 h = glm::normalize(l + v);
  const double alpha = std::pow(material.roughness, 2);
  const auto masking = [&](const glm::dvec3& w) {
    const double cosine = std::abs(glm::dot(n, w));
    return cosine + std::sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
  };
  const double specular = ggx(alpha, glm::dot(n, h)) / (masking(l) * masking(v));
  const double schlick = std::pow(1 - std::abs(glm::dot(v, h)), 5);
  const glm::dvec3 base = material.color;
  const glm::dvec3 dielectric = glm::mix(base / pi, glm::dvec3(specular), 0.04 + 0.96 * schlick);
  return glm::mix(dielectric, specular * (base + (1.0 - base) * schlick), double{material.metallic});
}

inline Texture one_texel(Rgba8 value) {
  Image image(1, 1);
  image.at(0, 0) = value;
  return {.image = make_texture_image(image, {.kind = TexelKind::data})};
}

}  // namespace tessera::test
