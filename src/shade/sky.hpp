#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

struct SkyRay {
  Vec3 direction;  ///< In the sky's space.
  Floats roughness;
};

/// What the sky sends toward a surface along each ray, blurred as by its roughness.
void sample_sky_light(const SkyLight& light, Waves waves, const SkyRay* rays, Vec3* out);

/// Sets each wave's colour. `sky_from_ray` takes (ray_x, ray_y, 1) to the direction that the pixel looks in.
void shade_sky(const SkyImage& sky, const glm::mat3& sky_from_ray, float intensity, const Batch& batch, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
