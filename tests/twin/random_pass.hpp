// Seeded random passes, and their ingredients. A seed means the same with any compiler.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "twin/pass_builder.hpp"

namespace tessera::twin {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15 + 1) {}

  double between(double low, double high) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return low + (high - low) * static_cast<double>(state_ >> 11) * 0x1p-53;
  }
  float number(double low, double high) { return static_cast<float>(between(low, high)); }
  int below(int count) { return static_cast<int>(between(0, count)); }
  bool chance(double probability) { return between(0, 1) < probability; }
  glm::dvec3 vector(double low, double high) { return {between(low, high), between(low, high), between(low, high)}; }

  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

 private:
  uint64_t state_;
};

/// Each includes those before it.
enum class Features {
  geometry,   ///< Topologies, terrains, projections, layers, depth modes and rasterizer state.
  shading,    ///< Lights, vertex colours, blends, cut-outs, samples and transparent backgrounds.
  textures,   ///< Filters, wraps, layers and skies.
  materials,  ///< Normal maps, `pbr` and fog.
};

Image noise(Random& random, int width, int height, bool opaque = true);
Texture random_texture(Random& random, TexelKind kind = TexelKind::color);
Material random_material(Random& random, Features features);
Lighting random_lighting(Random& random);
/// `count` unconnected primitives up to `size` across, within about a unit of the origin, with every attribute.
MeshData random_primitives(Random& random, int count, double size, Topology topology = Topology::triangles);
/// Sets everything in `draw` but its mesh, place and material.
void randomize_state(Random& random, Features features, Draw& draw);

PassBuilder random_pass(uint64_t seed, int width, int height, Features features);

}  // namespace tessera::twin
