// Culling boxes against what a draw can show.
#pragma once

#include "base/simd_math.hpp"
#include "raster/screen.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The planes around what a geometry can draw in an area of the picture, one to a lane, in the mesh's space.
class Frustum {
 public:
  TESSERA_LANEWISE Frustum(const Geometry& geometry, const Viewport& viewport, const Rect& area) {
    const float margin = stroke_reach(geometry) + 1;
    const glm::mat4x3& m = geometry.view_from_mesh;
    const Box& bounds = geometry.part->bounds;
    const glm::vec3 extent = glm::max(glm::abs(bounds.low), glm::abs(bounds.high));
    const glm::vec3 magnitude =
        glm::abs(m[0]) * extent.x + glm::abs(m[1]) * extent.y + glm::abs(m[2]) * extent.z + glm::abs(m[3]);
    const glm::vec4 clip = viewport.clip_plane.value_or(glm::vec4(0));
    for (int part = 0; part < kPlaneParts; ++part) {
      // A side is where f * position + room * w = 0, with w the view depth, or 1 if orthographic.
      const Floats zero = 0.0F;
      Floats room = with(zero, part, kLeft, viewport.cx - static_cast<float>(area.x) + margin);
      room = with(room, part, kRight, static_cast<float>(area.x + area.width) + margin - viewport.cx);
      room = with(room, part, kTop, viewport.cy - static_cast<float>(area.y) + margin);
      room = with(room, part, kBottom, static_cast<float>(area.y + area.height) + margin - viewport.cy);
      const Vec3 sides{with(with(zero, part, kLeft, viewport.fx), part, kRight, -viewport.fx),
                       with(with(zero, part, kTop, viewport.fy), part, kBottom, -viewport.fy),
                       with(with(viewport.perspective ? room : zero, part, kFront, 1), part, kBack, -1)};
      const Vec3 normal = select(lane_of(part, kClip), splat(clip), sides);
      Floats offset = with(viewport.perspective ? zero : room, part, kFront, -viewport.front_plane(geometry));
      offset = with(with(offset, part, kBack, viewport.back_plane(geometry)), part, kClip, clip.w);

      normal_[part] = {dot(normal, splat(m[0])), dot(normal, splat(m[1])), dot(normal, splat(m[2]))};
      // Vertices are rounded on their way to the screen, so a box has to be out by more than that.
      const Floats rounding = dot({abs(normal.x), abs(normal.y), abs(normal.z)}, splat(magnitude)) * 2e-6F;
      offset_[part] = dot(normal, splat(m[3])) + offset + rounding;
      // Positions so large that projecting them might overflow are never taken to be inside.
      doubt_[part] = select(rounding < 1e20F, rounding * 2.0F, Floats(std::numeric_limits<float>::infinity()));
    }
  }

  /// Whether the corner that lies farthest inside some plane is outside it.
  TESSERA_LANEWISE bool excludes(const Box& box) const {
    bool outside = false;
    for (int part = 0; part < kPlaneParts; ++part) {
      const Vec3 low = normal_[part] * splat(box.low);
      const Vec3 high = normal_[part] * splat(box.high);
      outside |= any(max(low.x, high.x) + max(low.y, high.y) + max(low.z, high.z) + offset_[part] < 0.0F);
    }
    return outside;
  }

  /// Whether every point of the box is well inside every plane, and so needs no clipping.
  TESSERA_LANEWISE bool contains(const Box& box) const {
    bool inside = true;
    for (int part = 0; part < kPlaneParts; ++part) {
      const Vec3 low = normal_[part] * splat(box.low);
      const Vec3 high = normal_[part] * splat(box.high);
      inside &= all(min(low.x, high.x) + min(low.y, high.y) + min(low.z, high.z) + offset_[part] >= doubt_[part]);
    }
    return inside;
  }

 private:
  enum Plane { kLeft, kRight, kTop, kBottom, kFront, kBack, kClip, kPlanes };
  static constexpr int kPlaneParts = (kPlanes + kLanes - 1) / kLanes;

  static TESSERA_LANEWISE Mask lane_of(int part, Plane plane) { return mask_of(part_of(1U << plane, part)); }
  static TESSERA_LANEWISE Floats with(const Floats& values, int part, Plane plane, float value) {
    return select(lane_of(part, plane), Floats(value), values);
  }

  Vec3 normal_[kPlaneParts];
  Floats offset_[kPlaneParts], doubt_[kPlaneParts];
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
