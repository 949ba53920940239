// Scenes built in code, for the tests of planning and of queries.
#pragma once

#include <cstdint>
#include <glm/geometric.hpp>
#include <memory>
#include <random>
#include <string>
#include <utility>

#include "tessera/query.hpp"

namespace tessera::test {

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(uint32_t seed) : bits_(seed) {}

  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits_()) * 0x1p-32; }
  glm::dvec3 point(double low, double high) { return {between(low, high), between(low, high), between(low, high)}; }
  int below(int count) { return static_cast<int>(bits_() % count); }

 private:
  std::mt19937 bits_;
};

inline std::shared_ptr<Material> unlit(Color color, float opacity = 1) {
  return std::make_shared<Material>(Material{.type = MaterialType::unlit, .color = color, .opacity = opacity});
}

inline Object shape(Shape kind, std::string name = "", glm::dvec3 position = {0, 0, 0}, double scale = 1) {
  return {.name = std::move(name), .mesh = make_shape(kind, 12), .position = position, .scale = glm::dvec3(scale)};
}

inline Object square(std::string name, Color color, glm::dvec3 position = {0, 0, 0}, double side = 1) {
  Object object = shape(Shape::quad, std::move(name), position, side);
  object.material = unlit(color);
  return object;
}

/// 32 by 32 pixels, of which a unit takes 8, seen from 10 units up the Z axis.
inline Scene flat_scene(std::vector<Object> objects = {}) {
  return {.image = {.width = 32, .height = 32},
          .camera = {.position = glm::dvec3(0, 0, 10), .projection = Projection::orthographic, .height = 4},
          .objects = std::move(objects)};
}

inline constexpr glm::ivec2 kMiddle{17, 17};

inline std::shared_ptr<const SkyImage> plain_sky(Rgba8 color) {
  Image face(1, 1);
  face.at(0, 0) = color;
  return make_sky_image({face, face, face, face, face, face});
}

/// Transparent on its left half and white on its right.
inline Texture half_clear_texture() {
  Image texels(2, 1);
  texels.at(1, 0) = {255, 255, 255, 255};
  return {.image = make_texture_image(texels), .filter = Filter::nearest};
}

/// The name of what a pick finds, or nothing.
inline std::string picked(Inspector& inspector, glm::ivec2 pixel) {
  return inspector.pick(pixel).value_or(Hit{}).object;
}

}  // namespace tessera::test
