// Fetching the corners of primitives that are to be shaded.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Up to sixteen primitives of one draw. Lanes from `count` on are ignored.
struct PrimitiveLanes {
  Ints primitive, origin;
  int count;
};

/// One corner of each primitive, in view space.
struct Corner {
  Vec3 position;
  Floats varying[kMaxVaryings];
};

/// Returns the number of varyings.
int fetch_corners(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes, Corner (&corners)[3]);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
