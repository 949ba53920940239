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
  Floats z[3];                  ///< Window z.
  Floats lost_x[3], lost_y[3];  ///< What snapping took off.
};

struct ProjectedPrimitives {
  Floats view_depth[3];
  ScreenTriangles screen;  ///< Meaningful only for corners that are inside.
  Mask inside[3];          ///< By corner: between the planes and within the guard band.

  TESSERA_LANEWISE LaneBits unclipped() const { return bits(inside[0] & inside[1] & inside[2]); }
};

/// Takes one draw's corners to the screen: x = cx + fx X / Z, in sub-pixels from the middle of the picture, and
/// snapped.
class Projector {
 public:
  TESSERA_LANEWISE Projector(const Geometry& geometry, const Viewport& viewport)
      : view_from_mesh_(geometry.view_from_mesh),
        viewport_(viewport),
        scale_(viewport.fx * kScale, viewport.fy * kScale),
        shift_(viewport.cx * kScale - static_cast<float>(viewport.middle.x),
               viewport.cy * kScale - static_cast<float>(viewport.middle.y)),
        front_(viewport.front_plane(geometry)),
        back_(viewport.back_plane(geometry)) {}

  TESSERA_LANEWISE void project_corner(const Vec3& position, int k, ProjectedPrimitives& out) const {
    const Vec3 view = transform(view_from_mesh_, position);
    const Floats inverse_w = viewport_.perspective ? 1.0F / view.z : Floats(1.0F);
    const Floats x = view.x * scale_.x * inverse_w + shift_.x;
    const Floats y = view.y * scale_.y * inverse_w + shift_.y;
    out.view_depth[k] = view.z;
    out.screen.x[k] = round_to_ints(x) + viewport_.middle.x;
    out.screen.y[k] = round_to_ints(y) + viewport_.middle.y;
    out.screen.lost_x[k] = x - to_floats(round_to_ints(x));
    out.screen.lost_y[k] = y - to_floats(round_to_ints(y));
    out.screen.z[k] = viewport_.perspective ? inverse_w : -view.z;
    out.inside[k] =
        (abs(x) <= kGuardBand * kScale) & (abs(y) <= kGuardBand * kScale) & (view.z >= front_) & (view.z <= back_);
    if (HWY_UNLIKELY(viewport_.clip_plane.has_value())) {
      const glm::vec4& plane = *viewport_.clip_plane;
      out.inside[k] = out.inside[k] & (dot(view, splat(plane)) + plane.w >= 0.0F);
    }
  }

  TESSERA_LANEWISE void project(const Primitives& primitives, int part, ProjectedPrimitives& out) const {
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) project_corner(primitives.corner(k, part), k, out);
  }

 private:
  static constexpr float kScale = kSubpixels;

  const glm::mat4x3& view_from_mesh_;
  const Viewport& viewport_;
  const glm::vec2 scale_, shift_;
  const float front_, back_;
};

/// `Projector::project`, out of line, for the rare cases.
void project_again(const Primitives& primitives, int part, const Geometry& geometry, const Viewport& viewport,
                   ProjectedPrimitives& out);

/// One primitive of the part that `projected` was made from.
std::array<ProjectedCorner, 3> corners_of(const Primitives& primitives, int part, const ProjectedPrimitives& projected,
                                          int lane);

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
