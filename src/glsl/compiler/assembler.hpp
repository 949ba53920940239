#pragma once

#include "glsl/compiler/graph.hpp"

namespace tessera::glsl {

/// Lays a flow with no `difference` out as instructions, and gives its values registers. Throws Error past the limits.
Routine assemble(const Flow& flow);

}  // namespace tessera::glsl
