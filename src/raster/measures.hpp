// Measuring meshes, for framing and for depth buffers.
#pragma once

#include <span>

#include "assets/mesh.hpp"
#include "base/simd.hpp"
#include "raster/ray_plane.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A bit for each of up to 32 corners in which some lane's dot product with `direction` is not below `limit`.
uint32_t corners_beyond(std::span<const PacketCorner> corners, const glm::vec3& direction, float limit);

/// Writes one after another, with the bits that `transform_point` gives.
void place_triangles(const PlaceJob& job, PlacedTriangle* out);

/// The depth at which each ray meets its triangle's plane, or NaN if that is not believable, in rows that are `stride`
/// apart. Returns a bit for each row that has a NaN.
uint64_t plane_depths(const TileOfRays& rays, float* out, size_t stride);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
