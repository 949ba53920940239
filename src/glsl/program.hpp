// A compiled shader, and the values that a material gives it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "glsl/routine.hpp"
#include "glsl/uniforms.hpp"
#include "tessera/error.hpp"
#include "tessera/shader.hpp"

namespace tessera::glsl {

/// A routine for each of a shader's functions, and `coverage`: what of `surface` decides alpha and discards.
enum Stage : int { kVertexStage, kCoverageStage, kSurfaceStage, kLightStage, kStageCount };

/// All that follows from a shader's text.
struct Code {
  /// `coverage` is absent if `surface` neither discards nor changes alpha.
  std::array<std::optional<Routine>, kStageCount> routines;
  std::vector<Uniform> uniforms;
  uint32_t word_count = 0, texture_count = 0;
  uint32_t digest = 0;  ///< Of the text.

  bool has(Stage stage) const { return routines[stage].has_value(); }
  bool loops_for_coverage() const { return has(kCoverageStage) && !routines[kCoverageStage]->loops.empty(); }
  bool discards() const { return has(kCoverageStage) && routines[kCoverageStage]->outputs.has(slot::kDiscarded); }
};

/// A material's parameters, as they are drawn with.
struct Binding {
  uint64_t serial = 0;  ///< No two share one, so a thread can tell whether it has this one loaded.
  std::array<Folded, kStageCount> folded;
  std::vector<Texture> views;  ///< See `view_of`.
  double time = 0;
  bool uses_alpha = false;  ///< Whether the material blends or has a cutoff of its own.
};

/// Throws Error, with a line but no file.
Code compile(std::string_view source);

/// `origin` is the shader's file or, if it has a pointer, the place in a scene that holds its text.
std::shared_ptr<const ShaderProgram> make_program(std::string_view source, Place origin);

/// An error at a line of the shader from `origin`, or in all of it if that is 0.
Error error_in(const Place& origin, int line, const std::string& message);

/// The scalars of a Vertex, in the order of their slots.
using VertexWords = std::array<float, slot::kVertex.count>;

}  // namespace tessera::glsl

namespace tessera {

struct ShaderProgram {
  std::shared_ptr<const glsl::Code> code;
  Place origin;
  glsl::Binding binding;  ///< Only the copies that `bind_shader` makes have one, and those are what is drawn with.
};

inline uint32_t digest_of(const ShaderProgram& shader) { return shader.code->digest; }

}  // namespace tessera
