// Bilinear filtering of bordered texels, in 15-bit integers, two channels to a lane.
#pragma once

#include <glm/vec4.hpp>

#include "assets/texture_image.hpp"
#include "base/simd_moves.hpp"
#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Positions among texels are rounded to 1/1024. Any finer, and rounding in a uv would blur a texture that is drawn
/// texel for pixel.
inline constexpr int kSubtexelBits = 10;
inline constexpr int kSubtexels = 1 << kSubtexelBits;

constexpr float in_subtexels(int32_t texels) { return static_cast<float>(texels * kSubtexels); }

/// From 0..1 across a side of `subtexels` to sub-texels from the centre of the border's texel.
TESSERA_LANEWISE Ints subtexel_position(const Floats& coordinate, const Floats& subtexels) {
  return truncate(coordinate * subtexels + (kSubtexels + 1) * 0.5F);
}

/// The fraction of a sub-texel position, as a weight for `mix_halves`.
TESSERA_LANEWISE Ints mix_weight(const Ints& position) {
  return (position & (kSubtexels - 1)) * (0x10001 << (15 - kSubtexelBits));
}

/// Four texels and how to mix them.
struct Footprint {
  Ints weight_x, weight_y;
  int32_t first[kLanes];   ///< Where the left texel of the first row is.
  int32_t second[kLanes];  ///< The same for the second row. It is needed only if lanes differ in their stride.
};

/// In a picture whose border starts at `offset` and whose rows are `stride` texels apart. Leaves `second` unset, and
/// returns `first`.
TESSERA_LANEWISE Ints locate(const Ints& x, const Ints& y, const Ints& offset, const Ints& stride, Footprint& out) {
  static_assert(kMaxImageSide + 2 < 1 << 15);
  const Ints first = offset + dot_halves(shift_right<kSubtexelBits>(y), stride) + shift_right<kSubtexelBits>(x);
  first.store(out.first);
  out.weight_x = mix_weight(x);
  out.weight_y = mix_weight(y);
  return first;
}

struct PackedTexels {
  Ints red_green, blue_alpha;
};

TESSERA_LANEWISE PackedTexels mix(const PackedTexels& a, const PackedTexels& b, const Ints& weight) {
  return {mix_halves(a.red_green, b.red_green, weight), mix_halves(a.blue_alpha, b.blue_alpha, weight)};
}

TESSERA_LANEWISE PackedTexels filter_rows(const Ints (&first)[4], const Ints (&second)[4], const Footprint& footprint) {
  return mix(mix(PackedTexels{first[0], first[1]}, {first[2], first[3]}, footprint.weight_x),
             mix(PackedTexels{second[0], second[1]}, {second[2], second[3]}, footprint.weight_x), footprint.weight_y);
}

TESSERA_LANEWISE PackedTexels filter_footprint(const Texel* texels, ptrdiff_t stride, const Footprint& footprint) {
  Ints first[4];
  Ints second[4];
  gather_four_words(texels, texels + stride, footprint.first, first, second);
  return filter_rows(first, second, footprint);
}

/// For a footprint that has its `second` row.
TESSERA_LANEWISE PackedTexels filter_footprint(const Texel* texels, const Footprint& footprint) {
  Ints first[4];
  Ints second[4];
  gather_four_words(texels, footprint.first, first);
  gather_four_words(texels, footprint.second, second);
  return filter_rows(first, second, footprint);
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
