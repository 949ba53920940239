// What flows through shading. Each stage takes a few blocks at a time, so that it decides what to do once and the
// processor can overlap the blocks' long chains of arithmetic.
#pragma once

#include <span>

#include "base/simd_math.hpp"
#include "raster/screen.hpp"
#include "shade/lighting.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

inline constexpr int kBatchSize = 8;

struct Rgba {
  Vec3 rgb;
  Floats alpha;
};

/// A uv, and how it changes from one pixel to the next.
struct TexCoord {
  Floats u, v, du_dx, dv_dx, du_dy, dv_dy;
};

/// The sixteen pixels of a block, in view space. Only the members that the shader's inputs name are set. Lanes that the
/// surface doesn't cover hold anything at all, so no lane's value may depend on another's.
struct Fragments {
  Floats ray_x, ray_y;  ///< The pixel's centre: x / z and y / z, or x and y if orthographic.
  Floats depth;
  Vec3 normal;  ///< Of any length; on the side that is seen.
  Vec3 plane;   ///< The triangle's: of 1 / z, or of z if orthographic. It comes with the normal.
  TexCoord uv[2];
  Rgba color;  ///< The vertex colour going in, and the fragment's coming out.
  Vec3 tangent;
  Floats tangent_sign;
};

/// What one batch of fragments has in common.
struct Shader {
  static constexpr uint32_t kNormal = 1, kUv = 2, kSecondUv = 4, kColor = 8, kTangent = 16;

  const Material* material = nullptr;  ///< Null for the sky.
  uint32_t inputs = 0;

  bool needs(uint32_t input) const { return (inputs & input) != 0; }
  bool operator==(const Shader&) const = default;
};

TESSERA_LANEWISE Vec3 view_position(const Fragments& f, const Viewport& viewport) {
  if (!viewport.perspective) return {f.ray_x, f.ray_y, f.depth};
  return {f.ray_x * f.depth, f.ray_y * f.depth, f.depth};
}

/// Of any length, and on either side.
TESSERA_LANEWISE Vec3 face_normal(const Fragments& f, const Viewport& viewport) {
  return {f.plane.x, f.plane.y, viewport.perspective ? f.plane.z : Floats(-1.0F)};
}

TESSERA_LANEWISE Vec3 toward_camera(const Fragments& f, const Viewport& viewport) {
  if (!viewport.perspective) return {0.0F, 0.0F, -1.0F};
  const Floats scale = -1.0F / sqrt(f.ray_x * f.ray_x + f.ray_y * f.ray_y + 1.0F);
  return {f.ray_x * scale, f.ray_y * scale, scale};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
