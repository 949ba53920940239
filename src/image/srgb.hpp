// The sRGB transfer curve (IEC 61966-2-1), with the same bits on every machine.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/portable_math.hpp"

namespace tessera {

constexpr double linear_from_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : portable::pow((encoded + 0.055) / 1.055, 2.4);
}

constexpr double srgb_from_linear(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * portable::pow(linear, 1 / 2.4) - 0.055;
}

inline constexpr std::array<float, 256> kLinearFromSrgb8 = [] {
  std::array<float, 256> table{};
  for (int code = 0; code < 256; ++code) table[code] = static_cast<float>(linear_from_srgb(code / 255.0));
  return table;
}();

/// Entry `i` is the least linear value that rounds to code `i + 1`.
inline constexpr std::array<float, 255> kSrgb8Thresholds = [] {
  std::array<float, 255> table{};
  for (int code = 0; code < 255; ++code) table[code] = static_cast<float>(linear_from_srgb((code + 0.5) / 255));
  return table;
}();

/// The nearest code. Values outside 0..1 are clamped, and NaN gives 0.
constexpr uint8_t srgb8_from_linear(float linear) {
  const auto reached = [linear](float threshold) { return threshold <= linear; };
  return static_cast<uint8_t>(std::partition_point(kSrgb8Thresholds.begin(), kSrgb8Thresholds.end(), reached) -
                              kSrgb8Thresholds.begin());
}

}  // namespace tessera
