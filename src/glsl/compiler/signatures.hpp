#pragma once

#include <string_view>

#include "glsl/compiler/module.hpp"

namespace tessera::glsl {

/// Throws Error if the function is named `vertex`, `surface` or `light`, and is not declared as the manual says.
void check_signature(const Module& module, Id id, std::string_view source);

}  // namespace tessera::glsl
