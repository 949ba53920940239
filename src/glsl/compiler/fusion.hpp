#pragma once

#include "glsl/compiler/graph.hpp"

namespace tessera::glsl {

/// An instruction costs about as much as storing its result, whatever it computes. So a result that is used only once
/// is computed by its user, where the machine has an operation for the two together. No bit changes.
void fuse(Flow& flow);

}  // namespace tessera::glsl
