#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// What the sky sends toward a surface from `direction`, in the world, blurred as by `roughness`.
void sample_sky_light(const SkyLight& light, const Vec3& direction, const Floats& roughness, Vec3& out);

/// Sets each block's colour. `world_from_ray` takes (ray_x, ray_y, 1) to the direction that the pixel looks in.
void shade_sky(const SkyImage& sky, const glm::mat3& world_from_ray, const Batch& batch, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
