#include "shade/surfaces.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// Rounding decides the plane of a triangle thinner than this many pixels, so it is shaded as its first corner.
constexpr float kThinnestTriangle = 1.0F / 1024;

// Rewrites each lane as a triangle that interpolates as its line or point does: along the line's longer axis on the
// screen, or not at all.
void stand_in_for_strokes(Fill fill, const Ints& origins, int varyings, Corner (&corners)[3]) {
  const Mask from_first = equal(origins & origin::kCornerMask, 0);
  const Mask from_second = equal(origins & origin::kCornerMask, 1);
  const bool line = fill == Fill::wireframe;
  for (int i = 0; i < varyings; ++i) {
    const Floats a = corners[0].varying[i];
    const Floats b = corners[1].varying[i];
    const Floats c = corners[2].varying[i];
    corners[0].varying[i] = corners[2].varying[i] = select(from_first, a, select(from_second, b, c));
    corners[1].varying[i] = line ? select(from_first, b, select(from_second, c, a)) : corners[0].varying[i];
  }
  const Vec3 start =
      select(from_first, corners[0].position, select(from_second, corners[1].position, corners[2].position));
  const Vec3 end =
      select(from_first, corners[1].position, select(from_second, corners[2].position, corners[0].position));
  const Floats length = max(largest_magnitude(start), largest_magnitude(end));
  const Vec3 right{length, 0.0F, 0.0F};
  const Vec3 down{0.0F, length, 0.0F};
  corners[0].position = start;
  corners[1].position = line ? end : start + right;
  corners[2].position = start + select((origins & origin::kSteep) > 0, right, down);
}

// Planes for 1 / w and for the second and third barycentric coordinates over w.
struct Weights {
  Plane whole, second, third;
};

// The ray r meets the triangle where w r = v0 + b1 e1 + b2 e2. A dot product with the cross product of any two of v0,
// e1 and e2 leaves one unknown. An orthographic triangle is the same with w = z = 1.
TESSERA_LANEWISE Weights barycentric_planes(const Corner (&corners)[3], const Viewport& viewport) {
  Vec3 v[3] = {corners[0].position, corners[1].position, corners[2].position};
  if (!viewport.perspective) v[0].z = v[1].z = v[2].z = 1.0F;
  Vec3 e1 = v[1] - v[0];
  Vec3 e2 = v[2] - v[0];
  const Floats shrink = 1.0F / max(largest_magnitude(e1), largest_magnitude(e2));  // Against overflow and underflow.
  e1 = e1 * shrink;
  e2 = e2 * shrink;
  const Vec3 normal = cross(e1, e2);
  const Floats per_volume = 1.0F / dot(normal, v[0]);
  const Plane second = cross(e2, v[0]) * (per_volume * shrink);
  const Plane third = cross(v[0], e1) * (per_volume * shrink);

  const Floats steepest = (abs(second.x) + abs(third.x)) * (1 / viewport.fx) +  //
                          (abs(second.y) + abs(third.y)) * (1 / viewport.fy);
  const Mask sound = steepest * max(min(min(v[0].z, v[1].z), v[2].z), 0.0F) < 1 / kThinnestTriangle;
  const Plane zero{0.0F, 0.0F, 0.0F};
  return {select(viewport.perspective ? sound : mask_of(0), normal * per_volume, {0.0F, 0.0F, 1.0F / v[0].z}),
          select(sound, second, zero), select(sound, third, zero)};
}

TESSERA_LANEWISE Plane plane_through(const Weights& weights, const Floats& a, const Floats& b, const Floats& c) {
  return weights.whole * a + (weights.second * (b - a) + weights.third * (c - a));
}

TESSERA_LANEWISE Plane permute_plane(const Plane& plane, const Ints& lane) {
  return {permute(plane.x, lane), permute(plane.y, lane), permute(plane.z, lane)};
}

}  // namespace

void Surfaces::reset(const Viewport& viewport) {
  viewport_ = &viewport;
  groups_.assign(1, Group{});
  planes_used_ = 0;
  spread_surface_ = -1;
  center_offset_ = {0.5F - viewport.cx, 0.5F - viewport.cy};
  pixel_size_ = {1 / viewport.fx, 1 / viewport.fy};
}

int32_t Surfaces::add(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes) {
  const auto first_surface = static_cast<int32_t>(groups_.size() * kLanes);
  groups_.push_back({shader, static_cast<uint32_t>(planes_used_), 0});
  if (shader.inputs == 0) return first_surface;

  Corner corners[3];
  const int varyings = fetch_corners(geometry, shader, lanes, corners);
  if (const Fill fill = effective_fill(geometry); fill != Fill::solid) {
    stand_in_for_strokes(fill, lanes.origin, varyings, corners);
  }
  groups_.back().plane_count = 1 + varyings;
  planes_used_ += 1 + varyings;
  if (planes_.size() < planes_used_) planes_.resize(planes_used_);
  Plane* planes = &planes_[groups_.back().first_plane];

  const Weights weights = barycentric_planes(corners, *viewport_);
  planes[0] = viewport_->perspective
                  ? weights.whole
                  : plane_through(weights, corners[0].position.z, corners[1].position.z, corners[2].position.z);
  for (int i = 0; i < varyings; ++i) {
    planes[1 + i] = plane_through(weights, corners[0].varying[i], corners[1].varying[i], corners[2].varying[i]);
  }
  return first_surface;
}

void Surfaces::spread(int32_t surface) {
  const Group& group = groups_[surface / kLanes];
  const Plane* planes = planes_.data() + group.first_plane;
  const int lane = surface % kLanes;
  const int count = group.plane_count;
  Plane* slot = next_slot();
  for (int i = 0; i < count; ++i) slot[i] = {planes[i].x[lane], planes[i].y[lane], planes[i].z[lane]};
  spread_surface_ = surface;
  divides_ = count > 0 && viewport_->perspective;
}

LaneBits Surfaces::interpolate(const Ints& surfaces, LaneBits wanted, glm::ivec2 corner, Fragments& out) {
  const Ints group_of = shift_right<4>(surfaces);
  const Ints lane_of = surfaces & (kLanes - 1);
  const Shader& common = shader(surfaces[first_lane(wanted)]);
  Plane* chosen = next_slot();
  spread_surface_ = -1;
  divides_ = common.inputs != 0 && viewport_->perspective;
  LaneBits taken = 0;
  while (wanted != 0) {
    const int32_t index = surfaces[first_lane(wanted)] / kLanes;
    const Group& group = groups_[index];
    const Mask here = equal(group_of, index);
    const LaneBits lanes = wanted & bits(here);
    wanted &= ~lanes;
    if (group.shader != common) continue;
    const Plane* planes = planes_.data() + group.first_plane;
    const int count = group.plane_count;
    if (taken == 0) {
      for (int i = 0; i < count; ++i) chosen[i] = permute_plane(planes[i], lane_of);
    } else {
      for (int i = 0; i < count; ++i) chosen[i] = select(here, permute_plane(planes[i], lane_of), chosen[i]);
    }
    taken |= lanes;
  }
  aim(corner, out);
  return taken;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
