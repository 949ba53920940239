#include "twin/reflection.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tessera::twin {
namespace {

double attenuation(const ViewLight& light, const glm::dvec3& position) {
  if (light.type == LightType::directional) return 1;
  const glm::dvec3 offset = position - glm::dvec3(light.position);
  const double squared = glm::dot(offset, offset);
  const double window = std::clamp(1 - std::pow(squared * light.inverse_range_squared, 2), 0.0, 1.0);
  const double cosine = glm::dot(glm::normalize(offset), glm::dvec3(light.direction));
  const double t = std::clamp((cosine - light.cos_outer) * light.inverse_cone_width, 0.0, 1.0);
  return window / std::max(squared, 0.0001) * (light.type == LightType::spot ? t * t : 1);
}

// Khronos PBR Neutral, in the terms of its specification.
glm::dvec3 pbr_neutral(const glm::dvec3& color) {
  constexpr double kF90 = 0.04, kKs = 0.8 - kF90, kKd = 0.15;
  const double x = std::min({color.r, color.g, color.b});
  const glm::dvec3 offset = color - (x <= 2 * kF90 ? x - x * x / (4 * kF90) : kF90);
  const double p = std::max({offset.r, offset.g, offset.b});
  if (p <= kKs) return offset;
  const double pn = 1 - (1 - kKs) * (1 - kKs) / (p + 1 - 2 * kKs);
  const double g = 1 / (kKd * (p - pn) + 1);
  return offset * (pn / p * g) + pn * (1 - g);
}

// `reflected(to_light)` is what the surface sends to the camera of each light that it faces.
template <typename Reflected>
glm::dvec3 sum_over_lights(const SurfacePoint& point, const Lighting& lighting, const Reflected& reflected) {
  glm::dvec3 sum(0);
  for (const ViewLight& light : lighting.lights) {
    const glm::dvec3 to_light = light.type == LightType::directional
                                    ? -glm::dvec3(light.direction)
                                    : glm::normalize(glm::dvec3(light.position) - point.position);
    if (glm::dot(point.normal, to_light) <= 0) continue;
    sum += glm::dvec3(light.color) * attenuation(light, point.position) * reflected(to_light);
  }
  return sum;
}

// The share of an even sky that microfacets of this reflectance return.
glm::dvec3 specular_albedo(const glm::dvec3& reflectance, double roughness, double facing_view) {
  const double gloss = 1 - roughness;
  const double e = std::min(gloss * gloss, std::exp2(-9.28 * facing_view)) * gloss + 0.0425 - 0.0275 * roughness;
  const double a = 1.04 - 0.572 * roughness - 1.04 * e, b = 0.022 * roughness - 0.04 + 1.04 * e;
  return glm::max(reflectance * a + b, 0.0) / (1.0 - (1 - a - b) * glm::mix(reflectance, glm::dvec3(1), 1.0 / 21));
}

}  // namespace

glm::dvec3 phong(const Material& material, const SurfacePoint& point, const Lighting& lighting) {
  return point.base * glm::dvec3(lighting.ambient) + sum_over_lights(point, lighting, [&](const glm::dvec3& to_light) {
           const double mirrored = std::max(glm::dot(glm::reflect(-to_light, point.normal), point.to_camera), 0.0);
           return point.base * glm::dot(point.normal, to_light) +
                  glm::dvec3(material.specular) * std::pow(mirrored, material.shininess);
         });
}

glm::dvec3 pbr(const SurfacePoint& point, const Lighting& lighting) {
  const glm::dvec3 white(1);
  const double facing_view = std::abs(glm::dot(point.normal, point.to_camera));
  const auto albedo = [&](const glm::dvec3& reflectance) {
    return specular_albedo(reflectance, point.roughness, facing_view);
  };
  const glm::dvec3 surroundings =
      glm::mix(glm::mix(point.base, white, albedo(white * 0.04)), albedo(point.base), point.metallic);

  const double a2 = std::pow(std::max(point.roughness, 0.05), 4);
  const auto masking = [&](double cosine) { return cosine + std::sqrt(a2 + (1 - a2) * cosine * cosine); };
  const glm::dvec3 direct = sum_over_lights(point, lighting, [&](const glm::dvec3& to_light) {
    const glm::dvec3 halfway = glm::normalize(to_light + point.to_camera);
    const double facing = glm::dot(point.normal, to_light), aligned = glm::dot(point.normal, halfway);
    const double ndf = aligned > 0 ? a2 / std::pow(aligned * aligned * (a2 - 1) + 1, 2) : 0;
    const double lobe = ndf / (masking(facing) * masking(facing_view));
    const double fresnel = std::pow(1 - glm::dot(point.to_camera, halfway), 5);
    const glm::dvec3 dielectric = glm::mix(point.base, white * lobe, 0.04 + 0.96 * fresnel);
    return glm::mix(dielectric, glm::mix(point.base, white, fresnel) * lobe, point.metallic) * facing;
  });
  return surroundings * glm::dvec3(lighting.ambient) * point.occlusion + direct;
}

glm::dvec3 tone_mapped(const glm::dvec3& color, const Lighting& lighting) {
  const glm::dvec3 exposed = color * double{lighting.exposure};
  return lighting.tone_map == ToneMap::neutral ? pbr_neutral(exposed) : exposed;
}

glm::dvec3 fogged(const glm::dvec3& color, const Fog& fog, double depth) {
  const double share = fog.density ? 1 - std::exp(-*fog.density * depth) : (depth - fog.start) / (fog.end - fog.start);
  return glm::mix(glm::clamp(color, 0.0, 1.0), glm::dvec3(fog.color), std::clamp(share, 0.0, 1.0));
}

}  // namespace tessera::twin
