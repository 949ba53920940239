// Functions that give the same bits on every machine, which libm's do not. Everything on the way to a pixel uses these.
// They are series in double precision, made only of operations that IEEE 754 defines exactly, and good to about 1e-15.
// std::sqrt, floor, round, fmod and abs are exact too, and need no stand-in.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace tessera::portable {

struct SinCos {
  double sin, cos;
};

/// Exact at multiples of 90 degrees.
SinCos sin_cos_degrees(double degrees);
double tan_degrees(double degrees);
/// In -180..180; 0 for (0, 0).
double atan2_degrees(double y, double x);

/// For a positive, normal `x`.
constexpr double log2(double x) {
  constexpr int kFractionBits = 52;
  constexpr int kExponentBias = 1023;
  const auto bits = std::bit_cast<int64_t>(x);
  int64_t exponent = (bits >> kFractionBits) - kExponentBias;
  auto mantissa = std::bit_cast<double>(bits - exponent * (int64_t{1} << kFractionBits));
  if (mantissa > std::numbers::sqrt2) {
    mantissa /= 2;
    ++exponent;
  }
  // ln m = 2 artanh((m - 1) / (m + 1))
  const double t = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int k = 21; k >= 1; k -= 2) sum = sum * t * t + 1.0 / k;
  return static_cast<double>(exponent) + 2 * t * sum * std::numbers::log2e;
}

/// Saturates outside 2^-1022..2^1023.
constexpr double exp2(double x) {
  x = x > -1022 ? (x < 1023 ? x : 1023) : -1022;
  const auto whole = static_cast<int64_t>(x < 0 ? x - 0.5 : x + 0.5);
  const double t = (x - static_cast<double>(whole)) * std::numbers::ln2;
  double sum = 1;
  for (int k = 14; k >= 1; --k) sum = 1 + sum * t / k;
  return sum * std::bit_cast<double>((whole + 1023) << 52);
}

/// 0 unless `base` is positive.
constexpr double pow(double base, double exponent) { return base > 0 ? exp2(exponent * log2(base)) : 0; }

}  // namespace tessera::portable
