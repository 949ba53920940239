// All arithmetic is kept to 16 bits, so that compilers put as many samples in a vector as they can.
#include "image/formats/jpeg_color.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

#include "base/wide_loops.hpp"

namespace tessera {
namespace {

void store_two_bytes(unsigned first, unsigned second, uint8_t* out) {
  static_assert(std::endian::native == std::endian::little);
  const auto both = static_cast<uint16_t>(first | second << 8);
  std::memcpy(out, &both, sizeof(both));
}

void upsample_samples(const uint8_t* nearer, const uint8_t* farther, size_t count, uint8_t* __restrict out) {
  const auto column = [&](size_t x) { return static_cast<uint16_t>(3 * nearer[x] + farther[x]); };
  const auto mix = [](uint16_t near, uint16_t far) { return static_cast<uint16_t>(3 * near + far + 8) >> 4; };
  out[0] = mix(column(0), column(0));
  for (size_t x = 0; x + 1 < count; ++x) {
    store_two_bytes(mix(column(x), column(x + 1)), mix(column(x + 1), column(x)), out + 2 * x + 1);
  }
  out[2 * count - 1] = mix(column(count - 1), column(count - 1));
}

// JFIF's weights, in 4.12 fixed point.
constexpr int16_t kRedFromCr = 5743, kGreenFromCr = -2925, kGreenFromCb = -1410, kBlueFromCb = 7258;

// In sixteenths of a level.
int16_t weighted_chroma(uint8_t sample, int16_t weight) {
  return static_cast<int16_t>(static_cast<int16_t>((sample ^ 128) << 8) * weight >> 16);
}

int16_t level_from_sixteenths(int sixteenths) {
  const auto level = static_cast<int16_t>(static_cast<int16_t>(sixteenths) >> 4);
  return std::min<int16_t>(std::max<int16_t>(level, 0), 255);
}

void convert_ycbcr(const uint8_t* luma, const uint8_t* blue, const uint8_t* red, size_t count,
                   uint8_t* __restrict out) {
  for (size_t x = 0; x < count; ++x) {
    const int grey = 16 * luma[x] + 8;
    const int16_t r = level_from_sixteenths(grey + weighted_chroma(red[x], kRedFromCr));
    const int16_t g =
        level_from_sixteenths(grey + weighted_chroma(red[x], kGreenFromCr) + weighted_chroma(blue[x], kGreenFromCb));
    const int16_t b = level_from_sixteenths(grey + weighted_chroma(blue[x], kBlueFromCb));
    store_two_bytes(r, g, out + 4 * x);
    store_two_bytes(b, 255, out + 4 * x + 2);
  }
}

}  // namespace

void upsample_2x2(const uint8_t* nearer, const uint8_t* farther, int count, uint8_t* out) {
  run_wide<upsample_samples>(nearer, farther, count, out);
}

void rgba_from_ycbcr(const uint8_t* luma, const uint8_t* blue, const uint8_t* red, int count, uint8_t* out) {
  run_wide<convert_ycbcr>(luma, blue, red, count, out);
}

}  // namespace tessera
