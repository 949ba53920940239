// Drawing one shader on a card.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "support/built_scenes.hpp"
#include "support/error_text.hpp"
#include "tessera/shader.hpp"

namespace tessera::test {

using Parameters = decltype(Material::parameters);

inline std::shared_ptr<Material> shaded(const std::string& source, Parameters parameters = {},
                                        MaterialType type = MaterialType::unlit) {
  return std::make_shared<Material>(
      Material{.type = type, .shader = compile_shader(source), .parameters = std::move(parameters)});
}

/// A card fills the 32 by 32 pixels, and its uvs run from 0 to 1 across them.
inline Scene card_with(std::shared_ptr<Material> material) {
  Scene scene = flat_scene({square("card", {1, 1, 1}, {0, 0, 0}, 4)});
  scene.objects[0].material = std::move(material);
  return scene;
}

inline Image drawn(const Scene& scene, const std::string& simd = "") {
  return Renderer({.threads = make_thread_pool(1), .simd = simd}).render(scene);
}

inline constexpr Rgba8 kWhite{255, 255, 255, 255};

/// Whether `statements` return true at every pixel. They know its column x and its row y, and a `zero` that the
/// compiler can't fold.
inline bool holds(const std::string& statements, const std::string& globals = "", Parameters parameters = {}) {
  const std::string source = globals + "\nbool check(Fragment f, int x, int y, float zero) {" + statements + R"(}
    void surface(Fragment f, inout Surface s) {
      s.color = vec3(check(f, int(f.pixel.x), int(f.pixel.y), floor(f.uv.x)));
    })";
  const Image picture = drawn(card_with(shaded(source, std::move(parameters))));
  for (int pixel = 0; pixel < 32 * 32; ++pixel) {
    if (picture.at(pixel % 32, pixel / 32) != kWhite) return false;
  }
  return true;
}

}  // namespace tessera::test
