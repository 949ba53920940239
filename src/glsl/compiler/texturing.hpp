// GLSL's ways to read a texture. Each becomes the machine's one: at a place, with its derivatives.
#pragma once

#include <span>

#include "glsl/compiler/graph.hpp"
#include "glsl/compiler/module.hpp"

namespace tessera::glsl {

/// Whether `op` reads a texture or asks about one, in a way that is supported.
bool is_texturing(spv::Op op);

struct TextureCall {
  spv::Op op;
  uint32_t options = 0;              ///< SPIR-V's image operands.
  std::span<const Values> operands;  ///< The sampler, the place, and those of the options.
  bool has_neighbours = true;        ///< A vertex has none, and reads the finest level.
};

/// A sampler's value is the number of its texture, which is below `texture_count`.
Values apply_texturing(Graph& graph, const TextureCall& call, uint32_t texture_count);

}  // namespace tessera::glsl
