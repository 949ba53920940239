#include "glsl/binding.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "assets/texture_image.hpp"
#include "base/text.hpp"
#include "model/rules.hpp"

namespace tessera::glsl {
namespace {

std::vector<double> numbers_for(const Uniform& uniform, const Parameter& value) {
  if (!value.is_color || !uniform.has_vec4s) return value.numbers;
  std::vector<double> numbers;
  for (size_t i = 0; i < value.numbers.size(); ++i) {
    numbers.push_back(value.numbers[i]);
    if (i % 3 == 2) numbers.push_back(1);
  }
  return numbers;
}

bool holds(Uniform::Kind kind, double number) {
  const bool is_whole = number == std::floor(number);
  if (kind == Uniform::Kind::boolean) return number == 0 || number == 1;
  if (kind == Uniform::Kind::integer) return is_whole && number >= INT32_MIN && number <= INT32_MAX;
  if (kind == Uniform::Kind::natural) return is_whole && number >= 0 && number <= UINT32_MAX;
  return is_usable(number);
}

uint32_t word_for(Uniform::Kind kind, double number) {
  if (kind == Uniform::Kind::boolean) return number != 0 ? UINT32_MAX : 0;
  if (kind == Uniform::Kind::real) return std::bit_cast<uint32_t>(static_cast<float>(number));
  return static_cast<uint32_t>(static_cast<int64_t>(number));
}

void bind_texture(const Texture& given, uint32_t texture, std::vector<uint32_t>& words, std::vector<Texture>& views) {
  views[view_of(texture, false)] = given;
  views[view_of(texture, false)].uv_set = 0;
  views[view_of(texture, true)] = {given.image, given.wrap_u, given.wrap_v};
  words[word_of(texture, kWidthWord)] = word_for(Uniform::Kind::real, given.image->width[0]);
  words[word_of(texture, kHeightWord)] = word_for(Uniform::Kind::real, given.image->height[0]);
  words[word_of(texture, kLevelsWord)] = word_for(Uniform::Kind::real, given.image->level_count);
}

std::string unknown_parameter(const Code& code, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(code.uniforms.size());
  for (const Uniform& uniform : code.uniforms) names.push_back(uniform.name);
  std::string hint = did_you_mean(name, names);
  if (hint.empty()) hint = names.empty() ? "; it has none" : "; it has " + quoted_list(names);
  return "the shader has no uniform " + quoted(name) + hint;
}

bool is_from_camera(const Texture& texture) { return texture && texture.image->feed; }

/// Whether it depends on the sampler's colours or size. Its alpha doesn't count.
bool reads_picture(const Routine& routine, uint32_t texture) {
  const auto reads_color = [texture](const TextureRead& read) {
    return (read.view == view_of(texture, false) || read.view == view_of(texture, true)) &&
           std::ranges::count(std::span(read.channels).first(3), kNoRegister) < 3;
  };
  const auto reads_size = [texture](const Instruction& step) {
    return step.op == Op::parameter && step.word >= word_of(texture, kWidthWord) &&
           step.word <= word_of(texture, kLevelsWord);
  };
  return std::ranges::any_of(routine.reads, reads_color) || std::ranges::any_of(routine.setup, reads_size);
}

/// The parameter or the key through which a camera texture reaches the stage. Empty if none does.
std::string_view camera_texture_in(const Material& material, Stage stage) {
  const Code& code = *material.shader->code;
  if (!code.has(stage)) return {};
  const Routine& routine = *code.routines[stage];
  for (const auto& [name, value] : material.parameters) {
    if (is_from_camera(value.texture) && reads_picture(routine, find_uniform(code, name)->first)) return name;
  }
  const auto passes = [inputs = routine.inputs.slots_anywhere()](const Texture& map, Slots member) {
    return is_from_camera(map) && member.is_in(inputs);
  };
  if (passes(material.texture, slot::kBaseColor)) return "texture";
  if (passes(material.splat, slot::kBaseColor)) return "splat";
  for (const SplatLayer& layer : material.layers) {
    if (passes(layer.texture, slot::kBaseColor)) return "layers";
  }
  if (passes(material.normal_map, slot::kSurfaceNormal)) return "normal_map";
  if (passes(material.emissive_map, slot::kEmissive)) return "emissive_map";
  return passes(material.metallic_roughness_map, slot::kPbrFactors) ? "metallic_roughness_map" : "";
}

// Shapes are settled, for shadows and picks too, before any camera texture is drawn.
std::optional<std::string> problem_with_camera_textures(const Material& material) {
  for (const Stage stage : {kVertexStage, kCoverageStage}) {
    const std::string_view name = camera_texture_in(material, stage);
    if (name.empty()) continue;
    return "the shader " + std::string(stage == kVertexStage ? "moves vertices" : "discards or sets alpha") + " by " +
           quoted(name) + ", which is a camera texture; such a texture can colour a surface, but not shape it";
  }
  return std::nullopt;
}

void bind_parameters(Material& material, double time, bool uses_alpha, FoldUniforms* fold) {
  static std::atomic<uint64_t> bindings = 0;
  const Code& code = *material.shader->code;
  Binding binding{.serial = ++bindings,
                  .views = std::vector<Texture>(view_of(code.texture_count, false)),
                  .time = time,
                  .uses_alpha = uses_alpha};
  std::vector<uint32_t> words(code.word_count);
  words[kTimeWord] = word_for(Uniform::Kind::real, time);
  for (const Uniform& uniform : code.uniforms) {
    const auto given = material.parameters.find(uniform.name);
    if (given == material.parameters.end()) {
      std::ranges::copy(uniform.initial, words.begin() + uniform.first);
    } else if (uniform.kind == Uniform::Kind::sampler) {
      bind_texture(given->second.texture, uniform.first, words, binding.views);
    } else {
      std::ranges::transform(numbers_for(uniform, given->second), words.begin() + uniform.first,
                             [&](double number) { return word_for(uniform.kind, number); });
    }
  }
  for (int stage = 0; stage < kStageCount; ++stage) {
    if (code.routines[stage]) binding.folded[stage] = fold(*code.routines[stage], words);
  }
  material.shader = std::make_shared<const ShaderProgram>(
      ShaderProgram{material.shader->code, material.shader->origin, std::move(binding)});
}

}  // namespace

const Uniform* find_uniform(const Code& code, std::string_view name) {
  const auto found = std::ranges::find(code.uniforms, name, &Uniform::name);
  return found != code.uniforms.end() ? &*found : nullptr;
}

std::optional<std::string> problem_with_parameter(const ShaderProgram& shader, const std::string& name,
                                                  const Parameter& value, bool is_texture) {
  const Uniform* uniform = find_uniform(*shader.code, name);
  if (uniform == nullptr) return unknown_parameter(*shader.code, name);
  const auto takes = [&](const std::string& what) {
    return "the uniform " + uniform->type + " " + quoted(name) + " " + what;
  };
  if (uniform->kind == Uniform::Kind::sampler)
    return is_texture ? std::nullopt : std::optional(takes("takes a texture"));
  if (is_texture) return takes("takes " + counted(uniform->size, "number") + ", not a texture");
  const std::vector<double> numbers = numbers_for(*uniform, value);
  if (numbers.size() != uniform->size) {
    return takes("takes " + counted(uniform->size, "number") + ", not " + std::to_string(numbers.size()));
  }
  for (const double number : numbers) {
    if (!holds(uniform->kind, number)) return takes("can't hold " + number_text(number));
  }
  return std::nullopt;
}

std::optional<std::string> problem_with_parameters(const Material& material) {
  if (!material.shader) {
    if (material.parameters.empty()) return std::nullopt;
    return "the material has the parameter " + quoted(material.parameters.begin()->first) + ", but no shader";
  }
  for (const auto& [name, value] : material.parameters) {
    if (auto problem = problem_with_parameter(*material.shader, name, value, bool{value.texture})) return problem;
  }
  for (const Uniform& uniform : material.shader->code->uniforms) {
    if (!uniform.initial.empty() || material.parameters.contains(uniform.name)) continue;
    if (material.animate.contains(std::string(kParameterTrack) + uniform.name)) continue;
    const Place& origin = material.shader->origin;
    const std::string place =
        printable(origin.file) + ":" + std::to_string(origin.pointer.empty() ? uniform.line : origin.line);
    return "the uniform " + quoted(uniform.name) + " (" + place + ") has no value; give it in \"parameters\"" +
           (uniform.kind == Uniform::Kind::sampler ? "" : ", or give it an initialiser");
  }
  return problem_with_camera_textures(material);
}

void play_parameter(std::string_view name, const Track& track, double time, Material& material) {
  const Uniform* uniform = material.shader ? find_uniform(*material.shader->code, name) : nullptr;
  const Uniform::Kind kind = uniform != nullptr ? uniform->kind : Uniform::Kind::real;
  Parameter value(track.at(time, kind == Uniform::Kind::boolean ? Interpolation::step : track.interpolation()));
  if (kind == Uniform::Kind::integer || kind == Uniform::Kind::natural) {
    for (double& number : value.numbers) number = std::floor(number + 0.5);
  }
  value.is_color = uniform != nullptr && 4 * value.numbers.size() == size_t{3} * uniform->size;
  material.parameters[std::string(name)] = std::move(value);
}

Material bind_shader(Material material, double time, Blend blend, float cutoff, FoldUniforms* fold) {
  material.blend = blend;
  material.alpha_cutoff =
      material.shader->code->discards() ? std::max(cutoff, std::numeric_limits<float>::min()) : cutoff;
  bind_parameters(material, time, blend != Blend::none || cutoff > 0, fold);
  return material;
}

void bind_again(Material& material, FoldUniforms* fold) {
  bind_parameters(material, material.shader->binding.time, material.shader->binding.uses_alpha, fold);
}

}  // namespace tessera::glsl
