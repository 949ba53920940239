#include <algorithm>

#include "base/simd_moves.hpp"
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

TESSERA_LANEWISE void store_plane(const Plane& plane, Floats* out) {
  out[0] = plane.x;
  out[1] = plane.y;
  out[2] = plane.z;
}

TESSERA_LANEWISE void store_slots(const Weights& weights, const Corner (&corners)[3], const VaryingLayout& at,
                                  Floats* coefficients) {
  store_plane(weights.second, coefficients + 3 * (1 + at.weights));
  store_plane(weights.third, coefficients + 3 * (2 + at.weights));
  for (int i = at.first_slot(); i < at.count; ++i) {
    const Floats& first = corners[0].varying[i];
    store_plane({corners[1].varying[i] - first, corners[2].varying[i] - first, first}, coefficients + 3 * (1 + i));
  }
}

}  // namespace

int32_t Surfaces::add(const Geometry& geometry, const Viewport& viewport, const Shader& shader,
                      const PrimitiveLanes& lanes) {
  const int count = fours(shader);
  const int32_t first = used_;
  if (count == 0) return first;
  used_ += count * static_cast<int>(std::bit_width(lanes.lanes));
  if (const size_t end = first + count * kLanes; fours_.size() < end) fours_.resize(2 * end);

  Corner corners[3];
  const VaryingLayout at(shader);
  fetch_corners(geometry, shader, lanes, corners);
  if (const Fill fill = effective_fill(geometry); fill != Fill::solid) {
    stand_in_for_strokes(fill, lanes.origin, at.count, corners);
  }
  const Weights weights = barycentric_planes(corners, viewport);
  Floats coefficients[4 * kMaxFours];
  for (int i = 1; i < 4; ++i) coefficients[4 * count - i] = 0.0F;
  store_plane(viewport.perspective
                  ? weights.whole
                  : plane_through(weights, corners[0].position.z, corners[1].position.z, corners[2].position.z),
              coefficients);
  for (int i = 0; i < at.weights; ++i) {
    store_plane(plane_through(weights, corners[0].varying[i], corners[1].varying[i], corners[2].varying[i]),
                coefficients + 3 * (1 + i));
  }
  if (shader.slots != 0) store_slots(weights, corners, at, coefficients);
  auto* out = reinterpret_cast<float*>(fours_.data() + first);
  for (int i = 0; i < count; ++i) scatter_four_words(coefficients + 4 * i, out + 4 * i, 4 * count);
  return first;
}

HWY_NOINLINE void Surfaces::gather(const int32_t* surfaces, int fours, Floats* out) const {
  const glm::vec4* base = fours_.data();
  int i = 0;
  for (; i + 2 <= fours; i += 2) {
    Ints words[2][4];
    gather_four_words(base + i, base + i + 1, surfaces, words[0], words[1]);
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) out[4 * i + k] = float_from_bits(words[k / 4][k % 4]);
  }
  if (i == fours) return;
  Ints words[4];
  gather_four_words(base + i, surfaces, words);
#pragma GCC unroll 4
  for (int k = 0; k < 4; ++k) out[4 * i + k] = float_from_bits(words[k]);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
