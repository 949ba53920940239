// GLSL's operators and built-in functions, written out in the machine's few operations. Where GLSL leaves a result
// undefined, it is defined here, and docs/shaders.md says how.
#pragma once

#include <optional>
#include <span>

#include "glsl/compiler/graph.hpp"
#include "glsl/compiler/module.hpp"

namespace tessera::glsl {

/// An operator, a conversion or a function that SPIR-V has an instruction for, if it is one whose operands are all
/// values. `rows` is that of the first operand's columns, if it is a matrix.
std::optional<Values> apply_operator(Graph& graph, spv::Op op, std::span<const Values> operands, uint32_t rows);

/// A function of the set GLSL.std.450, if it is supported. What one gives through a pointer follows its result.
std::optional<Values> apply_function(Graph& graph, uint32_t function, std::span<const Values> operands);

/// The sum of a[i a_step] b[i b_step], from left to right.
Value dot_product(Graph& graph, const Value* a, size_t a_step, const Value* b, size_t b_step, size_t count);

}  // namespace tessera::glsl
