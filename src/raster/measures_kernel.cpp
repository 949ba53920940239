#include <cassert>

#include "base/simd_math.hpp"
#include "raster/measures.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// The inner loop is plain, and of a fixed length, so compilers turn it into vectors of doubles.
template <bool kPerspective>
bool depths_along_row(const PlacedTriangle& shared_triangle, const double* __restrict across, double down, int count,
                      float* __restrict out) {
  const PlacedTriangle triangle = shared_triangle;
  int64_t doubts = 0;
  for (int64_t first = 0; first < count; first += kRaysAtOnce) {
#pragma GCC unroll 1
    for (int64_t k = 0; k < kRaysAtOnce; ++k) {
      const glm::dvec2 place(across[first + k], down);
      const double depth =
          cross_plane(triangle.corners, kPerspective ? PixelRay{{0, 0}, place} : PixelRay{place, {0, 0}}).depth;
      out[first + k] = static_cast<float>(depth);
      doubts |=
          int64_t{first + k < count} & ~(int64_t{depth >= triangle.nearest} & int64_t{depth <= triangle.farthest});
    }
  }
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

bool plane_depths(const PlacedTriangle& triangle, bool perspective, const double* across, double down, int count,
                  float* out) {
  return (perspective ? depths_along_row<true> : depths_along_row<false>)(triangle, across, down, count, out);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
