#pragma once

#include "glsl/compiler/graph.hpp"

namespace tessera::glsl {

/// Fragments are packed into registers from anywhere in a tile, so a lane has no neighbours to take derivatives from.
/// Instead, all that leads to a `difference` is worked out again for the neighbouring pixel, as is each output at
/// another side. That also makes derivatives well defined where control flow diverges. Dead nodes are dropped.
Flow with_neighbours(const Flow& flow);

}  // namespace tessera::glsl
