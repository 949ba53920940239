// From primitives to snapped triangles on the screen. Binning and the tiles both come through here, so they
// agree to the bit.
#pragma once

#include "raster/pieces.hpp"
#include "raster/primitives.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A triangle in each lane, in sub-pixels.
struct ScreenTriangles {
  Ints x[3], y[3];
  Floats key[3];
  Floats lost_x[3], lost_y[3];  ///< What snapping took off.
};

struct ProjectedPrimitives {
  Floats view_depth[3];
  ScreenTriangles screen;  ///< Meaningful only for corners that are inside.
  LaneBits inside[3];      ///< By corner: between the planes and within the guard band.

  TESSERA_LANEWISE LaneBits unclipped() const { return inside[0] & inside[1] & inside[2]; }
};

TESSERA_LANEWISE void project(const Primitives& primitives, const Geometry& geometry, const Viewport& viewport,
                              ProjectedPrimitives& out) {
  constexpr float kScale = kSubpixels;
  const float shift_x = viewport.cx * kScale - static_cast<float>(viewport.middle.x);
  const float shift_y = viewport.cy * kScale - static_cast<float>(viewport.middle.y);
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    const Vec3 view = transform(geometry.view_from_mesh, primitives.corner[k]);
    const Floats inverse_w = viewport.perspective ? 1.0F / view.z : Floats(1.0F);
    const Floats x = view.x * (viewport.fx * kScale) * inverse_w + shift_x;
    const Floats y = view.y * (viewport.fy * kScale) * inverse_w + shift_y;
    out.view_depth[k] = view.z;
    out.screen.x[k] = round_to_ints(x) + viewport.middle.x;
    out.screen.y[k] = round_to_ints(y) + viewport.middle.y;
    out.screen.lost_x[k] = x - to_floats(round_to_ints(x));
    out.screen.lost_y[k] = y - to_floats(round_to_ints(y));
    out.screen.key[k] = viewport.perspective ? inverse_w : -view.z;
    out.inside[k] = bits((abs(x) <= kGuardBand * kScale) & (abs(y) <= kGuardBand * kScale) &
                         (view.z >= viewport.front_plane(geometry)) & (view.z <= viewport.back_plane(geometry)));
  }
}

inline std::array<ProjectedCorner, 3> corners_of(const Primitives& primitives, const ProjectedPrimitives& p, int lane) {
  std::array<ProjectedCorner, 3> corners;
  for (int k = 0; k < 3; ++k) {
    const Vec3& position = primitives.corner[k];
    corners[k] = {{position.x[lane], position.y[lane], position.z[lane]},
                  (p.inside[k] >> lane & 1) != 0,
                  {{p.screen.x[k][lane], p.screen.y[k][lane]},
                   p.screen.key[k][lane],
                   {p.screen.lost_x[k][lane], p.screen.lost_y[k][lane]}}};
  }
  return corners;
}

/// Twice the area in square sub-pixels, positive if clockwise. Its sign is exact: a float tells whether the area fits
/// 32 bits, and if it does, integers that wrap on the way still arrive at it.
TESSERA_LANEWISE Floats signed_area(const ScreenTriangles& t) {
  const Ints dx1 = t.x[1] - t.x[0];
  const Ints dy1 = t.y[1] - t.y[0];
  const Ints dx2 = t.x[2] - t.x[0];
  const Ints dy2 = t.y[2] - t.y[0];
  const Floats estimate = to_floats(dx1) * to_floats(dy2) - to_floats(dx2) * to_floats(dy1);
  return select(abs(estimate) < 0x1p30F, to_floats(dx1 * dy2 - dx2 * dy1), estimate);
}

/// The solid triangles that have an area and aren't culled.
TESSERA_LANEWISE LaneBits unculled(const Floats& area, const Geometry& geometry) {
  if (geometry.cull == Cull::none) return bits(abs(area) > 0.0F);
  return bits((geometry.cull == Cull::back) == geometry.clockwise_front ? area > 0.0F : area < 0.0F);
}

/// A box in each lane. Both ends belong to it.
struct Boxes {
  Ints left, top, right, bottom;

  TESSERA_LANEWISE LaneBits occupied() const { return ~bits((left > right) | (top > bottom)) & kAllLanes; }
};

TESSERA_LANEWISE Boxes subpixel_bounds(const ScreenTriangles& t) {
  return {min(min(t.x[0], t.x[1]), t.x[2]), min(min(t.y[0], t.y[1]), t.y[2]),  //
          max(max(t.x[0], t.x[1]), t.x[2]), max(max(t.y[0], t.y[1]), t.y[2])};
}

/// The pixels of `scissor` that may have a sample within `reach` sub-pixels of `bounds`.
TESSERA_LANEWISE Boxes pixel_bounds(const Boxes& bounds, int reach, int samples, const Rect& scissor) {
  const int spread = reach + (samples == 1 ? 0 : kSubpixels * 3 / 8);
  const int before = kSubpixels / 2 + spread - (kSubpixels - 1);
  const int after = kSubpixels / 2 - spread + 1;  // A sample on the right or bottom of a box is never covered.
  return {max(shift_right<kSubpixelBits>(bounds.left - before), scissor.x),
          max(shift_right<kSubpixelBits>(bounds.top - before), scissor.y),
          min(shift_right<kSubpixelBits>(bounds.right - after), scissor.x + scissor.width - 1),
          min(shift_right<kSubpixelBits>(bounds.bottom - after), scissor.y + scissor.height - 1)};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
