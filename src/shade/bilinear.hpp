// Bilinear filtering of bordered texels, in 15-bit integers, two channels to a lane.
#pragma once

#include <glm/vec4.hpp>

#include "assets/texture_image.hpp"
#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Positions among texels are rounded to 1/1024. Any finer, and rounding in a uv would blur a texture that is drawn
/// texel for pixel.
inline constexpr int kSubtexelBits = 10;
inline constexpr int kSubtexels = 1 << kSubtexelBits;

/// From 0..1 across `size` texels to sub-texels from the centre of the border's texel.
TESSERA_LANEWISE Ints subtexel_position(const Floats& coordinate, const Ints& size) {
  return truncate(coordinate * to_floats(shift_left<kSubtexelBits>(size)) + (kSubtexels + 1) * 0.5F);
}

/// The fraction of a sub-texel position, as a weight for `mix_halves`.
TESSERA_LANEWISE Ints mix_weight(const Ints& position) {
  return (position & (kSubtexels - 1)) * (0x10001 << (15 - kSubtexelBits));
}

/// Four texels and how to mix them.
struct Footprint {
  alignas(64) int32_t rows[2][kLanes];  ///< Where the left texel of each row is.
  Ints weight_x, weight_y;
};

TESSERA_LANEWISE void locate(const Ints& x, const Ints& y, const Ints& first_texel, const Ints& width, Footprint& out) {
  const Ints stride = width + 2;
  const Ints corner = first_texel + shift_right<kSubtexelBits>(y) * stride + shift_right<kSubtexelBits>(x);
  corner.store(out.rows[0]);
  (corner + stride).store(out.rows[1]);
  out.weight_x = mix_weight(x);
  out.weight_y = mix_weight(y);
}

struct PackedTexels {
  Ints red_green, blue_alpha;
};

TESSERA_LANEWISE PackedTexels mix(const PackedTexels& a, const PackedTexels& b, const Ints& weight) {
  return {mix_halves(a.red_green, b.red_green, weight), mix_halves(a.blue_alpha, b.blue_alpha, weight)};
}

TESSERA_LANEWISE PackedTexels filter_row(const Texel* texels, const int32_t* row, const Ints& weight) {
  Ints words[4];
  gather_four_words(texels, row, words);
  return mix({words[0], words[1]}, {words[2], words[3]}, weight);
}

TESSERA_LANEWISE PackedTexels filter_footprint(const Texel* texels, const Footprint& footprint) {
  return mix(filter_row(texels, footprint.rows[0], footprint.weight_x),
             filter_row(texels, footprint.rows[1], footprint.weight_x), footprint.weight_y);
}

/// The texels in 0..1, times `tint`.
TESSERA_LANEWISE Rgba unpack(const PackedTexels& texels, const glm::vec4& tint = glm::vec4(1)) {
  constexpr float kUnit = 1.0F / kTexelOne;
  static_assert(kUnit * kTexelOne == 1);
  return {{to_floats(texels.red_green & 0xffff) * (kUnit * tint.r),
           to_floats(shift_right<16>(texels.red_green)) * (kUnit * tint.g),
           to_floats(texels.blue_alpha & 0xffff) * (kUnit * tint.b)},
          to_floats(shift_right<16>(texels.blue_alpha)) * (kUnit * tint.a)};
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
