// A shader's uniforms, and where their values lie among a material's words.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tessera::glsl {

/// The first words hold the time, and then for each texture these three, as floats.
inline constexpr uint32_t kTimeWord = 0;
enum TextureWord : uint32_t { kWidthWord, kHeightWord, kLevelsWord, kWordsPerTexture };
constexpr uint32_t word_of(uint32_t texture, TextureWord which) { return 1 + texture * kWordsPerTexture + which; }

/// Each texture has two views: one as it was given, and one for `texelFetch`, which knows no transform or filter.
constexpr uint32_t view_of(uint32_t texture, bool is_fetch) { return 2 * texture + (is_fetch ? 1 : 0); }

/// What one parameter sets: a scalar, a vector, a matrix, an array of those, or one sampler. A struct has one for each
/// member and an array of structs or samplers for each element, named as in OpenGL: `lamps[1].color`.
struct Uniform {
  enum class Kind { boolean, real, integer, natural, sampler };

  std::string name;
  std::string type;  ///< As GLSL spells it.
  int line = 0;
  Kind kind = Kind::real;
  uint32_t first = 0;  ///< Its first word, or a sampler's texture.
  uint32_t size = 0;   ///< In scalars.
  bool has_vec4s = false;
  std::vector<uint32_t> initial;  ///< Empty if it has no initialiser.
};

}  // namespace tessera::glsl
