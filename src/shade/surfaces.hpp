// Interpolation. A surface is a primitive that is set up for shading: each varying, over the view depth, is a plane in
// the coordinates of the pixel's ray. The planes come from the primitive itself, so neither snapping nor clipping
// disturbs them.
#pragma once

#include <glm/vec4.hpp>
#include <vector>

#include "shade/corners.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The coefficients of a surface's planes follow one another, padded to fours. Its number is the place of the first
/// four.
class Surfaces {
 public:
  static constexpr int kMaxFours = (3 * (1 + kMaxVaryings) + 3) / 4;

  /// How many fours a surface takes, which is also the step from one lane's number to the next.
  static int fours(const Shader& shader) {
    return shader.inputs == 0 ? 0 : (3 * (1 + VaryingLayout(shader).count) + 3) / 4;
  }

  void clear() { used_ = 0; }

  /// Returns the number of lane 0's surface.
  int32_t add(const Geometry& geometry, const Viewport& viewport, const Shader& shader, const PrimitiveLanes& lanes);

  /// Gives every lane of `out` the coefficients of one surface.
  TESSERA_LANEWISE void spread(int32_t surface, int fours, Floats* out) const {
    const glm::vec4* four = fours_.data() + surface;
    for (int i = 0; i < fours; ++i, ++four, out += 4) {
      out[0] = four->x;
      out[1] = four->y;
      out[2] = four->z;
      out[3] = four->w;
    }
  }
  /// Gives each lane those of its own.
  void gather(const int32_t* surfaces, int fours, Floats* out) const;

 private:
  std::vector<glm::vec4> fours_;  ///< It only ever grows.
  int32_t used_ = 0;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
