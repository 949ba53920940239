#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>

#include "base/simd_math.hpp"
#include "raster/measures.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

/// A triangle for each of several rays, with like numbers side by side.
struct TriangleLanes {
  double corners[3][3][kRaysAtOnce], nearest[kRaysAtOnce], farthest[kRaysAtOnce];

  TESSERA_LANEWISE void set(int lane, const PlacedTriangle& triangle) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) corners[i / 3][i % 3][lane] = triangle.corners[i / 3][i % 3];
    nearest[lane] = triangle.nearest;
    farthest[lane] = triangle.farthest;
  }

  TESSERA_LANEWISE PlacedTriangle operator()(int64_t lane) const {
    const auto corner = [&](int k) {
      return glm::dvec3(corners[k][0][lane], corners[k][1][lane], corners[k][2][lane]);
    };
    return {{corner(0), corner(1), corner(2)}, nearest[lane], farthest[lane]};
  }
};

TESSERA_LANEWISE bool are_alike(const int32_t* handles) {
  return std::memcmp(handles, handles + 1, (kRaysAtOnce - 1) * sizeof *handles) == 0;
}

// The loop is plain, and of a fixed length, so compilers turn it into vectors of doubles.
template <bool kPerspective, typename TriangleOf>
TESSERA_LANEWISE void meet_planes(const TriangleOf& triangle_of, const double* __restrict across, double down,
                                  float* __restrict out) {
#pragma GCC unroll 1
  for (int64_t k = 0; k < kRaysAtOnce; ++k) {
    const PlacedTriangle& triangle = triangle_of(k);
    const glm::dvec2 place(across[k], down);
    const double depth =
        cross_plane(triangle.corners, kPerspective ? PixelRay{{0, 0}, place} : PixelRay{place, {0, 0}}).depth;
    // All bits set are a NaN.
    const auto doubt =
        static_cast<int32_t>((int64_t{depth >= triangle.nearest} & int64_t{depth <= triangle.farthest}) - 1);
    out[k] = std::bit_cast<float>(std::bit_cast<int32_t>(static_cast<float>(depth)) | doubt);
  }
}

/// From `first`, as far as whole groups of rays have its handle. Returns where that ends.
template <bool kPerspective>
TESSERA_LANEWISE int depths_of_one(const RowOfRays& row, int first, float* __restrict out) {
  const int32_t handle = row.handles[first];
  const auto goes_on = [&] {
    return first < row.count && row.handles[first] == handle && are_alike(row.handles + first);
  };
  if (row.triangles[handle] == &kNoTriangle) {
    for (; goes_on(); first += kRaysAtOnce) std::fill_n(out + first, kRaysAtOnce, 0.0F);
    return first;
  }
  const PlacedTriangle triangle = *row.triangles[handle];
  const auto same = [&](int64_t /*lane*/) -> const PlacedTriangle& { return triangle; };
  for (; goes_on(); first += kRaysAtOnce) meet_planes<kPerspective>(same, row.across + first, row.down, out + first);
  return first;
}

template <bool kPerspective>
bool depths_along_row(const RowOfRays row, float* __restrict out) {
  for (int first = 0; first < row.count;) {
    if (are_alike(row.handles + first)) {
      first = depths_of_one<kPerspective>(row, first, out);
      continue;
    }
    TriangleLanes lanes;
    for (int k = 0; k < kRaysAtOnce; ++k) lanes.set(k, *row.triangles[row.handles[first + k]]);
    meet_planes<kPerspective>(lanes, row.across + first, row.down, out + first);
    first += kRaysAtOnce;
  }
  int doubts = 0;
  for (int x = 0; x < row.count; ++x) doubts |= int{std::isnan(out[x])};
  return doubts == 0;
}

}  // namespace

uint32_t corners_beyond(std::span<const PacketCorner> corners, const glm::vec3& direction, float limit) {
  assert(corners.size() <= 32);
  const Vec3 along = splat(direction);
  uint32_t beyond = 0;
  for (size_t i = 0; i < corners.size(); ++i) {
    const auto& rows = corners[i].position;
    Mask below = mask_of(kAllLanes);
    for (int lane = 0; lane < kWide; lane += kLanes) {
      below = below & (dot(along, {Floats::load(rows[0] + lane), Floats::load(rows[1] + lane),
                                   Floats::load(rows[2] + lane)}) < limit);
    }
    beyond |= uint32_t{!all(below)} << i;
  }
  return beyond;
}

bool plane_depths(const RowOfRays& row, float* out) {
  return row.perspective ? depths_along_row<true>(row, out) : depths_along_row<false>(row, out);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
