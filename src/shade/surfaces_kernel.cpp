#include <algorithm>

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

// From a plane in each lane to one in each of sixteen vec4s.
TESSERA_LANEWISE void store_planes(const Plane& plane, glm::vec4* out) {
  // Lanes 0 to 3 of x, y, z and, as padding, z again; then lanes 4 to 7, and so on.
  static constexpr int32_t kFours[kLanes] = {0, 16, 32, 32, 4, 20, 36, 36, 8, 24, 40, 40, 12, 28, 44, 44};
  alignas(64) float coefficients[3 * kLanes];
  plane.x.store(coefficients);
  plane.y.store(coefficients + kLanes);
  plane.z.store(coefficients + 2 * kLanes);
  Ints words[4];
  gather_four_words(coefficients, kFours, words);
  std::memcpy(static_cast<void*>(out), words, sizeof words);
}

}  // namespace

void Surfaces::reset(const Viewport& viewport) {
  viewport_ = &viewport;
  runs_.assign(1, {.end = kLanes});
  if (run_index_.empty()) run_index_.push_back(0);
  spread_surface_ = -1;
  center_offset_ = {0.5F - viewport.cx, 0.5F - viewport.cy};
  pixel_size_ = {1 / viewport.fx, 1 / viewport.fy};
}

int32_t Surfaces::add(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes) {
  const int32_t first_surface = runs_.back().end;
  const int plane_count = shader.inputs == 0 ? 0 : 1 + VaryingLayout(shader).count;
  if (shader != runs_.back().shader) runs_.push_back({shader, plane_count, first_surface});
  runs_.back().end = first_surface + kLanes * std::max(plane_count, 1);
  if (const auto end = static_cast<size_t>(runs_.back().end); planes_.size() < end) {
    planes_.resize(end);
    run_index_.resize(end / kLanes);
  }
  run_index_[first_surface / kLanes] = runs_.size() - 1;
  if (plane_count == 0) return first_surface;

  Corner corners[3];
  const int varyings = fetch_corners(geometry, shader, lanes, corners);
  if (const Fill fill = effective_fill(geometry); fill != Fill::solid) {
    stand_in_for_strokes(fill, lanes.origin, varyings, corners);
  }
  const Weights weights = barycentric_planes(corners, *viewport_);
  glm::vec4* planes = &planes_[first_surface];
  store_planes(viewport_->perspective
                   ? weights.whole
                   : plane_through(weights, corners[0].position.z, corners[1].position.z, corners[2].position.z),
               planes);
  for (int i = 0; i < varyings; ++i) {
    store_planes(plane_through(weights, corners[0].varying[i], corners[1].varying[i], corners[2].varying[i]),
                 planes += kLanes);
  }
  return first_surface;
}

void Surfaces::spread(int32_t surface) {
  const int count = run_of(surface).plane_count;
  Plane* slot = next_slot();
  for (int i = 0; i < count; ++i) {
    const glm::vec4& plane = planes_[surface + i * kLanes];
    slot[i] = {plane.x, plane.y, plane.z};
  }
  spread_surface_ = surface;
  divides_ = count > 0 && viewport_->perspective;
}

LaneBits Surfaces::interpolate(const Ints& surfaces, LaneBits wanted, glm::ivec2 corner, Fragments& out) {
  const int32_t first = surfaces[first_lane(wanted)];
  const Run& common = run_of(first);
  LaneBits taken = 0;
  while (wanted != 0) {
    const Run& run = run_of(surfaces[first_lane(wanted)]);
    const LaneBits lanes = wanted & bits((surfaces > run.begin - 1) & (surfaces < run.end));
    wanted &= ~lanes;
    if (run.shader == common.shader) taken |= lanes;
  }
  alignas(64) int32_t at[kLanes];
  select(mask_of(taken), surfaces, Ints(first)).store(at);
  Plane* slot = next_slot();
  const glm::vec4* planes = planes_.data();
  for (int i = 0, count = common.plane_count; i < count; ++i, planes += kLanes) {
    Ints words[4];
    gather_four_words(planes, at, words);
    slot[i] = {float_from_bits(words[0]), float_from_bits(words[1]), float_from_bits(words[2])};
  }
  spread_surface_ = -1;
  divides_ = common.plane_count > 0 && viewport_->perspective;
  aim(corner, out);
  return taken;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
