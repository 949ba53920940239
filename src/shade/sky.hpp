#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A place on a cube map: the face in OpenGL's order, and 0..1 across and down it.
struct CubePoint {
  Ints face;
  Floats s, t;
};

/// Where a world direction meets the sky's cube.
TESSERA_LANEWISE CubePoint cube_point(const Vec3& direction) {
  const Vec3 d{direction.x, direction.y, -direction.z};
  const Mask on_x = abs(d.x) >= max(abs(d.y), abs(d.z));
  const Mask on_y = ~on_x & (abs(d.y) >= abs(d.z));
  const Floats major = select(on_x, d.x, select(on_y, d.y, d.z));
  const Floats scale = 0.5F / major;
  const Floats s = select(on_y, d.x * abs(scale), select(on_x, -d.z, d.x) * scale);
  const Floats t = select(on_y, d.z * scale, -d.y * abs(scale));
  const Ints axis = select(on_x, Ints(0), select(on_y, Ints(2), Ints(4)));
  return {select(major < 0.0F, axis + 1, axis), saturate(s + 0.5F), saturate(t + 0.5F)};
}

/// Sets each block's colour. `world_from_ray` takes (ray_x, ray_y, 1) to the direction that the pixel looks in.
void shade_sky(const SkyImage& sky, const glm::mat3& world_from_ray, std::span<Fragments> batch);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
