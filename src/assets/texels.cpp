#include "assets/texels.hpp"

#include <algorithm>
#include <array>

#include "image/srgb.hpp"

namespace tessera {
namespace {

using TexelTable = std::array<int16_t, 256>;

constexpr int16_t texel_from_unit(float value) { return nearest_texel_value(std::min(value, 1.0F) * kTexelOne); }

constexpr int16_t texel_from_data16(int value) { return static_cast<int16_t>((value * kTexelOne + 32767) / 65535); }

// Between two 8-bit codes the curve is straight to within a fifth of a texel's step.
constexpr int16_t texel_from_srgb16(int value) {
  const int code = std::min(value / 257, 254);
  const float fraction = static_cast<float>(value - 257 * code) / 257;
  return texel_from_unit(kLinearFromSrgb8[code] + fraction * (kLinearFromSrgb8[code + 1] - kLinearFromSrgb8[code]));
}

constexpr TexelTable table_for_8_bits(int16_t (*from_16_bits)(int)) {
  TexelTable table{};
  for (int code = 0; code < 256; ++code) table[code] = from_16_bits(257 * code);
  return table;
}

constexpr TexelTable kTexelFromData8 = table_for_8_bits(texel_from_data16);
constexpr TexelTable kTexelFromSrgb8 = table_for_8_bits(texel_from_srgb16);

template <const TexelTable& kFrom8Bits, int16_t (*kFrom16Bits)(int)>
struct TexelWriter {
  Texel* out;

  void operator()(int x, Rgba8 pixel) const {
    out[x] = {kFrom8Bits[pixel.r], kFrom8Bits[pixel.g], kFrom8Bits[pixel.b], kTexelFromData8[pixel.a]};
  }
  void operator()(int x, Rgba16 pixel) const {
    out[x] = {kFrom16Bits(pixel.r), kFrom16Bits(pixel.g), kFrom16Bits(pixel.b), texel_from_data16(pixel.a)};
  }
  void operator()(int x, RgbFloat pixel) const {
    out[x] = {texel_from_unit(pixel.r), texel_from_unit(pixel.g), texel_from_unit(pixel.b), kTexelOne};
  }
};

}  // namespace

void convert_color_row(const SampleGrid& samples, int y, Texel* out) {
  samples.visit_row(y, TexelWriter<kTexelFromSrgb8, texel_from_srgb16>{out});
}

void convert_data_row(const SampleGrid& samples, int y, Texel* out) {
  samples.visit_row(y, TexelWriter<kTexelFromData8, texel_from_data16>{out});
}

void BorderedGrid::wrap_columns() const {
  for (int y = 0; y < height; ++y) {
    Texel* const texels = row(y);
    texels[-1] = texels[width - 1];
    texels[width] = texels[0];
  }
}

void BorderedGrid::copy_row(int from, int to) const { std::copy_n(row(from) - 1, width + 2, row(to) - 1); }

}  // namespace tessera
