// From GLSL to SPIR-V, by Khronos's glslang. Only glslang.cpp sees its headers.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tessera::glsl {

/// Compiles `source` after the prelude, under OpenGL's rules. Every function is kept, called or not.
/// Throws Error, with a line but no file.
std::vector<uint32_t> compile_to_spirv(std::string_view source);

}  // namespace tessera::glsl
