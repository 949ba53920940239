// Materials of your own, in GLSL. docs/shaders.md has the language and its limits.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tessera/texture.hpp"

namespace tessera {

/// A compiled shader. It is immutable, so any number of materials and threads share one.
struct ShaderProgram;

/// A process compiles each text once. `name` stands for the file in messages. Throws Error.
std::shared_ptr<const ShaderProgram> compile_shader(std::string_view source, std::string name = "shader");
std::shared_ptr<const ShaderProgram> load_shader(const std::filesystem::path& file);

/// The value of one uniform: a number, a bool, a GLM vector or matrix, a std::vector of any of those, or a texture.
struct Parameter {
  Parameter() = default;
  Parameter(Texture sampled) : texture(std::move(sampled)) {}
  template <typename T>
    requires std::is_arithmetic_v<T> || requires { T::length(); }
  Parameter(const T& value) {
    append(value);
  }
  template <typename T>
  Parameter(const std::vector<T>& values) {
    for (const T& value : values) append(value);
  }

  std::vector<double> numbers;  ///< In GLSL's order, so a matrix goes column by column. A bool is 0 or 1.
  Texture texture;
  bool is_color = false;  ///< If so, each three numbers may also fill a vec4, whose alpha is then 1.

 private:
  template <typename T>
  void append(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      numbers.push_back(static_cast<double>(value));
    } else {
      for (int i = 0; i < T::length(); ++i) append(value[i]);
    }
  }
};

}  // namespace tessera
