// The terms of a microfacet BRDF. A light's intensity is its irradiance over pi, so every lobe here is pi times the
// usual.
#pragma once

#include "base/simd_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

inline constexpr float kDielectricReflectance = 0.04F;

TESSERA_LANEWISE Vec3 grey(const Floats& level) { return {level, level, level}; }
TESSERA_LANEWISE Floats brightest(const Vec3& color) { return max(max(color.x, color.y), color.z); }

/// GGX's alpha. Any smoother than its bound, and the highlight of a light with no size would fall between the pixels.
TESSERA_LANEWISE Floats ggx_alpha(const Floats& roughness) {
  const Floats bounded = max(roughness, 0.05F);
  return bounded * bounded;
}

/// One side of the Smith-GGX visibility term, whose whole is V = 1 / (masking(N.L) masking(N.V)).
TESSERA_LANEWISE Floats smith_masking(const Floats& a2, const Floats& cosine) {
  return cosine + sqrt(a2 + (1.0F - a2) * cosine * cosine);
}

/// The GGX normal distribution function (NDF) is D = a2 / (pi spread^2), with spread = 1 + (a2 - 1) (N.H)^2 (Walter and
/// others, "Microfacet Models for Refraction through Rough Surfaces", 2007). The cross product gives 1 - (N.H)^2
/// without the cancellation that would wreck a sharp highlight.
TESSERA_LANEWISE Floats ggx_spread(const Floats& a2, const Vec3& normal, const Vec3& halfway) {
  const Vec3 sine = cross(normal, halfway);
  const Floats cosine = dot(normal, halfway);
  return dot(sine, sine) + a2 * cosine * cosine;
}

/// The NDF times the visibility term. `masking` is the product of both sides'.
TESSERA_LANEWISE Floats ggx_lobe(const Floats& a2, const Vec3& normal, const Vec3& halfway, const Floats& masking) {
  const Floats spread = ggx_spread(a2, normal, halfway);
  return select(dot(normal, halfway) > 0.0F, a2 / (spread * spread * masking), Floats(0.0F));
}

/// Schlick's Fresnel is F = mix(F0, 1, (1 - V.H)^5). This is the weight.
TESSERA_LANEWISE Floats fresnel_weight(const Floats& cosine) {
  const Floats away = saturate(1.0F - cosine);
  return (away * away) * (away * away) * away;
}

/// Under even light, one bounce off the microfacets returns F0 * scale + bias.
struct SplitSum {
  Floats scale, bias;
};

/// Karis's fit to the split sum's table (2014).
TESSERA_LANEWISE SplitSum split_sum(const Floats& roughness, const Floats& facing_view) {
  const Floats gloss = 1.0F - roughness;
  const Floats edge = min(gloss * gloss, exp2(facing_view * -9.28F)) * gloss + (0.0425F - roughness * 0.0275F);
  return {(1.04F - roughness * 0.572F) - edge * 1.04F, (roughness * 0.022F - 0.04F) + edge * 1.04F};
}

/// The share of light from all around that microfacets reflect. The bounces after the first follow Fdez-Aguera (2019):
/// with them, a white surface under even light returns exactly what it gets.
TESSERA_LANEWISE Floats specular_albedo(const Floats& reflectance, const SplitSum& sum) {
  const Floats again = (1.0F - (sum.scale + sum.bias)) * mix(reflectance, 1.0F, 1.0F / 21);
  return max(reflectance * sum.scale + sum.bias, 0.0F) / (1.0F - again);
}
TESSERA_LANEWISE Vec3 specular_albedo(const Vec3& reflectance, const SplitSum& sum) {
  return {specular_albedo(reflectance.x, sum), specular_albedo(reflectance.y, sum),
          specular_albedo(reflectance.z, sum)};
}

/// The middle of the reflected lobe, which on a rough surface leans from the mirror direction toward the normal.
TESSERA_LANEWISE Vec3 lobe_direction(const Vec3& normal, const Vec3& view, const Floats& roughness) {
  return mix(normal * (dot(normal, view) * 2.0F) - view, normal, roughness * roughness);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
