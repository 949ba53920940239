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

/// The depths of a triangle's plane at `count` pixels of a row, whose rays have the slopes or origins (`across`,
/// `down`). Returns whether it believes them all. Both arrays must reach to a multiple of kRaysAtOnce.
bool plane_depths(const PlacedTriangle& triangle, bool perspective, const double* across, double down, int count,
                  float* out);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
