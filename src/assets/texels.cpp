#include "assets/texels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/wide_loops.hpp"
#include "image/opacity.hpp"
#include "image/srgb.hpp"

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little);

// For each channel and 8-bit code, a texel that has only that channel: a pixel is four lookups and one store.
using TexelTable = std::array<std::array<uint64_t, 256>, 4>;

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
  for (int channel = 0; channel < 4; ++channel) {
    for (int code = 0; code < 256; ++code) {
      const int16_t value = channel < 3 ? from_16_bits(257 * code) : texel_from_data16(257 * code);
      table[channel][code] = static_cast<uint64_t>(value) << (16 * channel);
    }
  }
  return table;
}

constexpr TexelTable kTexelFromData8 = table_for_8_bits(texel_from_data16);
constexpr TexelTable kTexelFromSrgb8 = table_for_8_bits(texel_from_srgb16);

template <const TexelTable& kFrom8Bits, int16_t (*kFrom16Bits)(int)>
struct TexelWriter {
  Texel* out;

  void operator()(int x, Rgba8 pixel) const {
    uint64_t texel = kFrom8Bits[0][pixel.r] | kFrom8Bits[1][pixel.g] | kFrom8Bits[2][pixel.b] | kFrom8Bits[3][pixel.a];
    asm("" : "+r"(texel));  // Or GCC vectorises the lookups, with so much shuffling that they take twice as long.
    std::memcpy(static_cast<void*>(out + x), &texel, sizeof(texel));
  }
  void operator()(int x, Rgba16 pixel) const {
    out[x] = {kFrom16Bits(pixel.r), kFrom16Bits(pixel.g), kFrom16Bits(pixel.b), texel_from_data16(pixel.a)};
  }
  void operator()(int x, RgbFloat pixel) const {
    out[x] = {texel_from_unit(pixel.r), texel_from_unit(pixel.g), texel_from_unit(pixel.b), kTexelOne};
  }
};

// For a row of 8-bit sRGB with nothing see-through, which is most rows of most textures.
template <size_t kChannels>
void convert_opaque_srgb8(const uint8_t* pixels, int count, Texel* out) {
  const TexelWriter<kTexelFromSrgb8, texel_from_srgb16> write{out};
#pragma GCC unroll 4
  for (int x = 0; x < count; ++x, pixels += kChannels) write(x, Rgba8{pixels[0], pixels[1], pixels[2], 255});
}

// Rescaling a byte to 15 bits comes to writing it twice and dropping the last bit.
static_assert([] {
  for (uint64_t code = 0; code < 256; ++code) {
    if (kTexelFromData8[0][code] != 257 * code >> 1) return false;
  }
  return true;
}());

void rescale_rgba8(const uint8_t* channels, size_t pixels, Texel* out) {
  auto* const __restrict bytes = reinterpret_cast<char*>(out);
  for (size_t i = 0; i < 4 * pixels; ++i) {
    const auto value = static_cast<uint16_t>(channels[i] << 7 | channels[i] >> 1);
    std::memcpy(bytes + i * sizeof(value), &value, sizeof(value));
  }
}

}  // namespace

void convert_color_row(const SampleGrid& samples, int y, Texel* out) {
  if (samples.type == SampleType::uint8) {
    const uint8_t* const row = samples.row(y);
    if (samples.channels == 3) return convert_opaque_srgb8<3>(row, samples.width, out);
    if (samples.channels == 4 && is_opaque_rgba8(row, samples.width))
      return convert_opaque_srgb8<4>(row, samples.width, out);
  }
  samples.visit_row(y, TexelWriter<kTexelFromSrgb8, texel_from_srgb16>{out});
}

void convert_data_row(const SampleGrid& samples, int y, Texel* out) {
  if (samples.type == SampleType::uint8 && samples.channels == 4)
    return run_wide<rescale_rgba8>(samples.row(y), samples.width, out);
  samples.visit_row(y, TexelWriter<kTexelFromData8, texel_from_data16>{out});
}

void BorderedGrid::wrap_columns() const {
  for (int y = 0; y < height; ++y) {
    Texel* const texels = row(y);
    texels[-1] = texels[width - 1];
    texels[width] = texels[0];
  }
}

void BorderedGrid::wrap_around() const {
  wrap_columns();
  copy_row(height - 1, -1);
  copy_row(0, height);
}

void BorderedGrid::copy_row(int from, int to) const { std::copy_n(row(from) - 1, width + 2, row(to) - 1); }

}  // namespace tessera
