// Fetching the corners of primitives that are to be shaded.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A register's worth of primitives of one draw.
struct PrimitiveLanes {
  Ints primitive, origin;
  LaneBits lanes;  ///< Those that hold one. Not none.
};

/// One corner of each primitive, in view space.
struct Corner {
  Vec3 position;
  Floats varying[kMaxVaryings];
};

/// The varyings are laid out as `shader` has them.
void fetch_corners(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes, Corner (&corners)[3]);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
