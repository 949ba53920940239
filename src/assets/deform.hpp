// Morphing and skinning vertices, and writing them out as packets.
#pragma once

#include "assets/deformation.hpp"
#include "base/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Does these of the shape's blocks. Returns whether every position is in range.
bool deform_blocks(const DeformJob& job, uint32_t begin, uint32_t end);

/// Returns the meshlet's bounds. The positions are in range.
Box pack_posed_meshlet(const PackJob& job);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
