// How large a shader may be. docs/shaders.md states these.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera::glsl {

inline constexpr size_t kMaxSourceBytes = size_t{128} << 10;
/// What glslang may allocate for one shader, freed or not. It bounds macros that expand without end.
inline constexpr size_t kMaxParserBytes = size_t{64} << 20;
/// glslang walks its syntax tree by recursion. This is enough for the deepest tree that fits the above.
inline constexpr size_t kParserStackBytes = 4 * kMaxParserBytes;
/// Of calls and loops, which are followed by recursion.
inline constexpr int kMaxNesting = 64;
/// The scalars in one variable, in all uniforms, and in all variables that exist at one time.
inline constexpr uint32_t kMaxScalars = 16384;
inline constexpr uint32_t kMaxTextures = 32;

/// Of one function, with all that it calls inlined.
inline constexpr size_t kMaxInstructions = size_t{1} << 17;
inline constexpr uint32_t kMaxRegisters = 16384;
/// The scalars that the compiler may handle on its way there, most of which it drops again.
inline constexpr size_t kMaxNodes = size_t{1} << 20, kMaxCompilerSteps = size_t{1} << 26;

/// In all of a scene. Each takes up to 110 bytes.
inline constexpr uint64_t kMaxMovedPrimitives = uint64_t{1} << 25;

/// What the loops of one call may cost, in the units of `cost_of`.
inline constexpr int32_t kMaxLoopCost = 4'000'000;

}  // namespace tessera::glsl
