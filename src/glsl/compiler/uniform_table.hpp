#pragma once

#include <map>
#include <span>
#include <string_view>

#include "glsl/compiler/module.hpp"
#include "glsl/limits.hpp"
#include "glsl/uniforms.hpp"

namespace tessera::glsl {

/// The uniforms that a module declares.
class UniformTable {
 public:
  /// One scalar of a variable.
  struct Source {
    bool is_sampler;
    uint32_t index;  ///< Of a word, or of a texture.
  };

  /// Throws Error for a type that is not supported, and past the limits.
  UniformTable(const Module& module, std::string_view source);

  std::vector<Uniform> uniforms;
  std::map<Id, std::vector<Source>> variables;
  uint32_t word_count = word_of(kMaxTextures, kWidthWord), texture_count = 0;

 private:
  void add(const std::string& name, Id type, std::span<const uint32_t> initial, std::vector<Source>& sources);

  const Module& module_;
  int line_ = 0;
};

}  // namespace tessera::glsl
