#pragma once

#include "assets/rig.hpp"
#include "tessera/assets.hpp"

namespace tessera::gltf {

/// As `advise_of_strays`, for a rig at rest, but without its morphs. It moves only a sample of the vertices
/// and the outermost of each piece, so a mesh that many nodes share is gone through once.
void advise_of_outliers(const Rig& rig, ModelSource& source);

}  // namespace tessera::gltf
