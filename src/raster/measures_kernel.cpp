#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "base/set_bits.hpp"
#include "base/simd_math.hpp"
#include "raster/measures.hpp"
#include "raster/screen.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

/// A triangle for each of several rays, with like numbers side by side.
struct TriangleLanes {
  double corners[3][3][kRaysAtOnce];

  TESSERA_LANEWISE void set(int lane, const PlacedTriangle& triangle) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) corners[i / 3][i % 3][lane] = triangle[i / 3][i % 3];
  }

  TESSERA_LANEWISE PlacedTriangle operator()(int64_t lane) const {
    const auto corner = [&](int k) {
      return glm::dvec3(corners[k][0][lane], corners[k][1][lane], corners[k][2][lane]);
    };
    return {corner(0), corner(1), corner(2)};
  }
};

// The loop is plain, of a fixed length and all of 64 bits, so compilers turn it into the widest vectors.
template <bool kPerspective, typename TriangleOf>
TESSERA_LANEWISE void meet_planes(const TriangleOf& triangle_of, const double* __restrict across, double down,
                                  double* __restrict out) {
#pragma GCC unroll 1
  for (int64_t k = 0; k < kRaysAtOnce; ++k) {
    const PlacedTriangle& triangle = triangle_of(k);
    const glm::dvec2 place(across[k], down);
    const double depth = cross_plane(triangle, kPerspective ? PixelRay{{0, 0}, place} : PixelRay{place, {0, 0}}).depth;
    // All bits set are a NaN.
    const int64_t doubt = int64_t{is_believable(triangle, depth, kPerspective)} - 1;
    out[k] = std::bit_cast<double>(std::bit_cast<int64_t>(depth) | doubt);
  }
}

/// Leaves out the groups of rays that show nothing.
template <bool kPerspective>
TESSERA_LANEWISE void depths_along_row(const TileOfRays& rays, int y, double* __restrict out) {
  constexpr uint64_t kAllButLast = (uint64_t{1} << (kRaysAtOnce - 1)) - 1;
  const int32_t* const handles = rays.handles + y * kTileSide;
  for (int x = 0; x < rays.width; x += kRaysAtOnce) {
    if ((rays.run_ends[y] >> x & kAllButLast) != 0) {
      TriangleLanes lanes;
      for (int k = 0; k < kRaysAtOnce; ++k) lanes.set(k, *rays.triangles[handles[x + k]]);
      meet_planes<kPerspective>(lanes, rays.across + x, rays.down[y], out + x);
    } else if (handles[x] >= rays.first_handle) {
      const PlacedTriangle triangle = *rays.triangles[handles[x]];
      const auto same = [&](int64_t /*lane*/) -> const PlacedTriangle& { return triangle; };
      meet_planes<kPerspective>(same, rays.across + x, rays.down[y], out + x);
    }
  }
}

/// Returns whether any is NaN.
TESSERA_LANEWISE bool round_row(const TileOfRays& rays, int y, const double* __restrict depths, float* __restrict out) {
  const int32_t* __restrict const handles = rays.handles + y * kTileSide;
  const int32_t first_handle = rays.first_handle;
  int doubts = 0;
  for (int x = 0, width = rays.width; x < width; ++x) {
    const int32_t shown = -int32_t{handles[x] >= first_handle};
    out[x] = std::bit_cast<float>(std::bit_cast<int32_t>(static_cast<float>(depths[x])) & shown);
    doubts |= int{std::isnan(out[x])};
  }
  return doubts != 0;
}

template <bool kPerspective>
uint64_t depths_of_tile(const TileOfRays& rays, float* out, size_t stride) {
  constexpr int kPerCacheLine = 16;
  alignas(64) double depths[2][kTileSide] = {};
  uint64_t doubtful_rows = 0;
  // A row is rounded only after the next is worked out, so that nothing waits for its divisions or its memory.
  for (int y = 0; y <= rays.height; ++y) {
    if (y + 2 < rays.height) {
      for (int x = 0; x < rays.width; x += kPerCacheLine) __builtin_prefetch(out + (y + 2) * stride + x, 1);
    }
    if (y < rays.height) depths_along_row<kPerspective>(rays, y, depths[y % 2]);
    if (const int last = y - 1; last >= 0) {
      doubtful_rows |= uint64_t{round_row(rays, last, depths[last % 2], out + last * stride)} << last;
    }
  }
  return doubtful_rows;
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

void place_triangles(const PlaceJob& job, PlacedTriangle* __restrict out) {
  using Column = double __attribute__((vector_size(4 * sizeof(double))));
  const glm::dmat4x3& m = job.view_from_mesh;
  Column columns[4];
  for (int i = 0; i < 4; ++i) columns[i] = Column{m[i].x, m[i].y, m[i].z, 0};
  for (const int i : SetBits(job.wanted)) {
    const uint32_t index = job.primitives[i] - job.part.first_primitive, lane = index % kPacketSize;
    const PrimitivePacket packet = job.mesh.packet(job.part, index / kPacketSize);
    for (int k = 0; k < 3; ++k) {
      const double x = packet.row(k, 0)[lane], y = packet.row(k, 1)[lane], z = packet.row(k, 2)[lane];
      const Column corner = columns[0] * x + columns[1] * y + columns[2] * z + columns[3];
      (*out)[k] = {corner[0], corner[1], corner[2]};
    }
    ++out;
  }
}

uint64_t plane_depths(const TileOfRays& rays, float* out, size_t stride) {
  assert(rays.width % kRaysAtOnce == 0 && rays.width <= kTileSide && rays.height <= kTileSide);
  return rays.perspective ? depths_of_tile<true>(rays, out, stride) : depths_of_tile<false>(rays, out, stride);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
