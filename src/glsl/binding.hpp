// Giving a shader's uniforms the values of a material's parameters.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "glsl/program.hpp"
#include "tessera/material.hpp"

namespace tessera::glsl {

/// Null if the shader has none of this name.
const Uniform* find_uniform(const Code& code, std::string_view name);

/// What is wrong with giving `value` to the parameter `name`. `is_texture` is for one whose image has yet to arrive.
std::optional<std::string> problem_with_parameter(const ShaderProgram& shader, const std::string& name,
                                                  const Parameter& value, bool is_texture);

/// What is wrong with any of the parameters, that one has neither a value nor a track, or that a camera texture would
/// decide the surface's shape.
std::optional<std::string> problem_with_parameters(const Material& material);

/// A parameter's track has its name after this.
inline constexpr std::string_view kParameterTrack = "parameters/";

inline std::optional<std::string_view> parameter_of_track(std::string_view track) {
  return track.starts_with(kParameterTrack) ? std::optional(track.substr(kParameterTrack.size())) : std::nullopt;
}

/// Sets a parameter from its track. Booleans step, integers are rounded, and a colour fills a vec4.
void play_parameter(std::string_view name, const Track& track, double time, Material& material);

/// Runs a routine's setup on a material's words.
using FoldUniforms = Folded(const Routine& routine, std::span<const uint32_t> words);

/// The material as it is drawn at `time`. It has a shader, and no problem with its parameters.
///
/// A discard is drawn as a cut-out: the fragment gets an alpha of 0, and the material a cutoff just above that.
Material bind_shader(Material material, double time, Blend blend, float cutoff, FoldUniforms* fold);

/// For a copy of such a material, whose parameters have since changed.
void bind_again(Material& material, FoldUniforms* fold);

}  // namespace tessera::glsl
