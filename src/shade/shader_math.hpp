// The operations of a shader's machine that are more than an instruction or two. Each takes any bits at all, since a
// shader may hand it infinities and NaNs, and gives the same for them on every target.
#pragma once

#include <limits>
#include <numbers>

#include "base/simd_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE::shader_math {

/// sin(x) if `kIsCosine` is false. The nearest zero is subtracted in three parts, of which the first two multiply
/// exactly (Cody and Waite, "Software Manual for the Elementary Functions", 1980). Off by at most 2e-7 up to 10,000.
template <bool kIsCosine>
TESSERA_LANEWISE Floats sine(const Floats& angle) {
  constexpr float kShifter = 0x1.8p23F;
  const Floats x = clamp(angle, -1e7F, 1e7F);
  const Floats half_turns = x * std::numbers::inv_pi_v<float>;
  const Floats shifted = (kIsCosine ? half_turns + 0.5F : half_turns) + kShifter;
  const Floats zero = kIsCosine ? shifted - kShifter - 0.5F : shifted - kShifter;
  const Floats rest = x - zero * 3.140625F - zero * 9.67502594e-4F - zero * 1.50995799e-7F;
  const Floats square = rest * rest;
  const Floats value =
      rest + rest * square * polynomial(square, -0.166666569F, 0.00833301353F, -0.00019806342F, 2.59944774e-06F);
  return clamp(float_from_bits(float_bits(value) ^ shift_left<31>(float_bits(shifted))), -1.0F, 1.0F);
}

TESSERA_LANEWISE Floats log2_of_positive(const Floats& x) {
  return log2(clamp(x, std::numeric_limits<float>::min(), std::numeric_limits<float>::max()));
}

TESSERA_LANEWISE Floats logarithm(const Floats& x) {
  return select(x > 0.0F, log2_of_positive(x), Floats(-std::numeric_limits<float>::infinity()));
}

TESSERA_LANEWISE Floats power(const Floats& x, const Floats& y) {
  return select(x > 0.0F, exp2(log2_of_positive(x) * y), Floats(0.0F));
}

TESSERA_LANEWISE Floats arctangent(const Floats& y, const Floats& x) {
  return atan2_turns(clamp(y, -1e30F, 1e30F), clamp(x, -1e30F, 1e30F)) * (2 * std::numbers::pi_v<float>);
}

TESSERA_LANEWISE Floats finite(const Floats& x) {
  return select(are_equal(x, x), clamp(x, -1e30F, 1e30F), Floats(0.0F));
}

TESSERA_LANEWISE Ints to_int(const Floats& x) {
  constexpr float kLargest = 0x1.fffffep30F;
  const Ints within = truncate(clamp(x, -0x1p31F, kLargest));
  return select(x > kLargest, Ints(INT32_MAX), select(are_equal(x, x), within, Ints(0)));
}

/// No target divides integers in vectors.
TESSERA_LANEWISE Ints quotient(const Floats& dividends, const Floats& divisors, bool is_signed) {
  const Ints a = float_bits(dividends);
  const Ints b = float_bits(divisors);
  int32_t results[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    const int64_t dividend = is_signed ? int64_t{a[lane]} : static_cast<uint32_t>(a[lane]);
    const int64_t divisor = is_signed ? int64_t{b[lane]} : static_cast<uint32_t>(b[lane]);
    results[lane] = divisor != 0 ? static_cast<int32_t>(dividend / divisor) : 0;
  }
  return Ints::load(results);
}

}  // namespace tessera::HWY_NAMESPACE::shader_math
HWY_AFTER_NAMESPACE();
