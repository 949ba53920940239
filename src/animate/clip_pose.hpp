// Where a clip has a rig's nodes. The formulas are those of the glTF 2.0 specification's appendix C.
#pragma once

#include "assets/rig.hpp"

namespace tessera {

/// Outside its keys, each channel holds its end value. What the clip doesn't move stays at rest.
RigPose pose_at(const Rig& rig, const Clip& clip, double time);

}  // namespace tessera
