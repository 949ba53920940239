// Variables and pointers. Nothing is left of them in the graph: a load gives the value that was stored, and an index
// that is not constant chooses among the values that it may reach, so a shader has no memory to overrun.
#pragma once

#include <vector>

#include "glsl/compiler/graph.hpp"
#include "glsl/compiler/module.hpp"

namespace tessera::glsl {

struct Pointer {
  /// A uniform's scalars. Null for any other variable, whose scalars are among a path's cells.
  const Values* uniform = nullptr;
  Id type = 0;
  uint32_t first = 0;
  /// Each lane adds its `offset` to `first`, which is one of `offsets`.
  Value offset = kZero;
  std::vector<uint32_t> offsets{0};
};

/// To a member, or to the element nearest to `index`.
Pointer step_into(Graph& graph, const Module& module, Pointer whole, Value index);

Values load(Graph& graph, const Values& cells, const Pointer& pointer, uint32_t size);
void store(Graph& graph, Values& cells, const Pointer& pointer, const Values& values);

}  // namespace tessera::glsl
