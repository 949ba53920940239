// What flows through shading. A wave is one register's worth of fragments. Each stage takes a batch of waves, so
// that it decides what to do once and the processor can overlap their long chains of arithmetic.
// A stage interpolates what it needs for itself: storing a vector and loading it again costs about as much as
// evaluating a plane.
#pragma once

#include <algorithm>

#include "base/set_bits.hpp"
#include "base/simd_math.hpp"
#include "glsl/interface.hpp"
#include "raster/screen.hpp"
#include "shade/lighting.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// In waves.
inline constexpr int kBatchSize = std::min(128 / kLanes, 32);

/// Some of a batch's waves.
using Waves = SetBits<uint32_t>;

struct Rgba {
  Vec3 rgb;
  Floats alpha;
};

/// x * ray_x + y * ray_y + z.
using Plane = Vec3;

/// What one batch of fragments has in common.
struct Shader {
  static constexpr uint32_t kNormal = 1, kUv = 2, kSecondUv = 4, kColor = 8, kAlpha = 16, kTangent = 32;
  static constexpr uint32_t kScale = 64;     ///< How many of the world's units one of the mesh's is.
  static constexpr uint32_t kProgram = 128;  ///< The material's shader has a part in it.
  static constexpr uint32_t kDepth = 256;    ///< It comes with any other input too.
  static constexpr uint32_t kFog = 512;
  static constexpr uint32_t kPeeled = 1024;

  const Material* material = nullptr;  ///< Null for the sky.
  uint32_t inputs = 0;
  uint32_t slots = 0;  ///< Which of `glsl::slot::kAtCorners` that shader reads.

  bool needs(uint32_t input) const { return (inputs & input) != 0; }
  bool operator==(const Shader&) const = default;
};

/// A normal, a scale, two uvs, a colour and a tangent. Then for a user's shader two weights, and its own.
inline constexpr int kMaxVaryings = 3 + 1 + 2 + 2 + 4 + 4 + 2 + std::popcount(glsl::slot::kAtCorners);

/// Where each of a shader's inputs starts among the varyings. The normal is first.
struct VaryingLayout {
  explicit VaryingLayout(const Shader& shader)
      : scale(shader.needs(Shader::kNormal) ? 3 : 0),
        uv(scale + (shader.needs(Shader::kScale) ? 1 : 0)),
        second_uv(uv + (shader.needs(Shader::kUv) ? 2 : 0)),
        color(second_uv + (shader.needs(Shader::kSecondUv) ? 2 : 0)),
        alpha(color + (shader.needs(Shader::kColor) ? 3 : 0)),
        tangent(alpha + (shader.needs(Shader::kAlpha) ? 1 : 0)),
        weights(tangent + (shader.needs(Shader::kTangent) ? 4 : 0)),
        count(weights + (shader.slots != 0 ? 2 + std::popcount(shader.slots) : 0)) {}

  int uv_of(const Texture& texture) const { return texture.uv_set == 1 ? second_uv : uv; }

  /// After the second and third barycentric weights come the shader's slots. In place of a plane, each has its value at
  /// the first corner and the steps to the other two, so that what is the same at all three is exactly that between.
  int first_slot() const { return weights + 2; }

  int scale, uv, second_uv, color, alpha, tangent, weights, count;
};

/// A wave, in view space. Its lanes may come from different triangles and from anywhere in a tile. A lane that has no
/// fragment of its own repeats another's.
struct Fragments {
  Floats ray_x, ray_y;  ///< The pixel's centre: x / z and y / z, or x and y if orthographic.
  /// The view depth, or 1 if orthographic. With several samples, the centre of a pixel may lie beyond the horizon of
  /// its triangle, where this is negative.
  Floats w;
  /// Three for each plane: that of the depth, then that of each varying over w.
  const Floats* coefficients;

  /// Of 1 / w, or of the view depth if orthographic.
  TESSERA_LANEWISE Plane depth_plane() const { return varying(-1); }

  TESSERA_LANEWISE Floats at(const Plane& plane) const { return plane.x * ray_x + plane.y * ray_y + plane.z; }
  TESSERA_LANEWISE Plane varying(int index) const {
    const Floats* first = coefficients + 3 * (1 + index);
    return {first[0], first[1], first[2]};
  }
  TESSERA_LANEWISE Vec3 three_over_w(int first) const {
    return {at(varying(first)), at(varying(first + 1)), at(varying(first + 2))};
  }
  /// Three varyings, at any length. Of w it needs only the sign, which is negative beyond the horizon.
  TESSERA_LANEWISE Vec3 direction(int first) const {
    return three_over_w(first) * select(w < 0.0F, Floats(-1.0F), Floats(1.0F));
  }
  /// `normalize(direction(first))`, with the sign put on the one scale and not on the three varyings.
  TESSERA_LANEWISE Vec3 unit_direction(int first) const {
    const Vec3 over_w = three_over_w(first);
    const Floats scale = inverse_length(over_w);
    return over_w * select(w < 0.0F, -scale, scale);
  }
};

struct Batch {
  Shader shader;
  const Viewport& viewport;
  const Fragments* fragments;
  Waves waves;  ///< Those to work on. Every array that goes with a batch is indexed as `fragments` is.

  Batch only(Waves some) const { return {shader, viewport, fragments, some}; }
};

TESSERA_LANEWISE Vec3 view_position(const Fragments& f, const Viewport& viewport) {
  if (!viewport.perspective) return {f.ray_x, f.ray_y, f.at(f.depth_plane())};
  const Floats depth = abs(f.w);
  return {f.ray_x * depth, f.ray_y * depth, depth};
}

/// Of any length, and on either side.
TESSERA_LANEWISE Vec3 face_normal(const Fragments& f, const Viewport& viewport) {
  const Plane plane = f.depth_plane();
  return {plane.x, plane.y, viewport.perspective ? plane.z : Floats(-1.0F)};
}

TESSERA_LANEWISE Vec3 toward_camera(const Fragments& f, const Viewport& viewport) {
  if (!viewport.perspective) return {0.0F, 0.0F, -1.0F};
  const Floats scale = -1.0F / sqrt(f.ray_x * f.ray_x + f.ray_y * f.ray_y + 1.0F);
  return {f.ray_x * scale, f.ray_y * scale, scale};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
