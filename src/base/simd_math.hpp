// Vectors in space and elementary functions, a register at a time. The polynomials are minimax fits.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>

#include "base/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// NaN gives `low`.
TESSERA_LANEWISE Floats clamp(const Floats& x, const Floats& low, const Floats& high) { return min(max(x, low), high); }
TESSERA_LANEWISE Floats saturate(const Floats& x) { return clamp(x, 0.0F, 1.0F); }
TESSERA_LANEWISE Floats mix(const Floats& a, const Floats& b, const Floats& t) { return a + (b - a) * t; }

/// To nearest, ties to even, for |x| < 2^22. Adding 1.5 * 2^23 leaves just the whole part in the low bits.
TESSERA_LANEWISE Ints round_to_ints(const Floats& x) {
  constexpr float kShifter = 0x1.8p23F;
  return float_bits(x + kShifter) - std::bit_cast<int32_t>(kShifter);
}

/// c0 + c1 x + c2 x^2 + ...
TESSERA_LANEWISE Floats polynomial(const Floats& /*x*/, float c0) { return c0; }
template <typename... Higher>
TESSERA_LANEWISE Floats polynomial(const Floats& x, float c0, float c1, Higher... higher) {
  return polynomial(x, c1, higher...) * x + c0;
}

/// For a positive, normal `x`. Off by at most 3e-7, and exact at powers of two.
TESSERA_LANEWISE Floats log2(const Floats& x) {
  const Ints exponent = shift_right<23>(float_bits(x) - std::bit_cast<int32_t>(0.70710678F));
  const Floats m = float_from_bits(float_bits(x) - shift_left<23>(exponent)) - 1.0F;
  return to_floats(exponent) + m * polynomial(m, 1.44269973F, -0.721375872F, 0.480465029F, -0.358961831F, 0.297262635F,
                                              -0.272698111F, 0.170634564F);
}

/// As `log2`, but off by up to 8e-4.
TESSERA_LANEWISE Floats coarse_log2(const Floats& x) {
  const Ints exponent = shift_right<23>(float_bits(x)) - 127;
  const Floats m = float_from_bits(float_bits(x) - shift_left<23>(exponent)) - 1.0F;
  return to_floats(exponent) + m * polynomial(m, 1.42459376F, -0.589206237F, 0.165383384F);
}

/// Off by at most 4 parts in a million. Saturates at 2^-100 and 2^100, well short of slow subnormal numbers.
TESSERA_LANEWISE Floats exp2(const Floats& x) {
  const Floats bounded = clamp(x, -100.0F, 100.0F);
  const Ints whole = round_to_ints(bounded);
  const Floats rest = bounded - to_floats(whole);
  const Floats power = polynomial(rest, 1.0F, 0.693121529F, 0.24022021F, 0.0559196914F, 0.00968190977F);
  return float_from_bits(float_bits(power) + shift_left<23>(whole));
}

/// The angle of (x, y) in turns, -0.5..0.5. Off by at most 2e-7.
TESSERA_LANEWISE Floats atan2_turns(const Floats& y, const Floats& x) {
  const Floats t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30F);
  Floats angle = t * polynomial(t * t, 0.15915485F, -0.0530415894F, 0.0316516563F, -0.0215053005F, 0.0134253776F,
                                -0.00595924054F, 0.00127433915F);
  angle = select(abs(y) > abs(x), 0.25F - angle, angle);
  angle = select(x < 0.0F, 0.5F - angle, angle);
  return select(y < 0.0F, -angle, angle);
}

/// A point, a direction or a colour in each lane.
struct Vec3 {
  Floats x, y, z;
};

TESSERA_LANEWISE Vec3 splat(const glm::vec3& v) { return {v.x, v.y, v.z}; }
TESSERA_LANEWISE Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
TESSERA_LANEWISE Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
TESSERA_LANEWISE Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
TESSERA_LANEWISE Vec3 operator*(const Vec3& a, const Floats& s) { return {a.x * s, a.y * s, a.z * s}; }
TESSERA_LANEWISE Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
TESSERA_LANEWISE Vec3 saturate(const Vec3& a) { return {saturate(a.x), saturate(a.y), saturate(a.z)}; }
TESSERA_LANEWISE Vec3 mix(const Vec3& a, const Vec3& b, const Floats& t) { return a + (b - a) * t; }
TESSERA_LANEWISE Floats dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
TESSERA_LANEWISE Floats largest_magnitude(const Vec3& a) { return max(max(abs(a.x), abs(a.y)), abs(a.z)); }

TESSERA_LANEWISE Vec3 select(const Mask& m, const Vec3& yes, const Vec3& no) {
  return {select(m, yes.x, no.x), select(m, yes.y, no.y), select(m, yes.z, no.z)};
}

TESSERA_LANEWISE Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Finite even for the zero vector, which `normalize` therefore leaves as it is.
TESSERA_LANEWISE Floats inverse_length(const Vec3& a) { return 1.0F / sqrt(max(dot(a, a), 1e-37F)); }
TESSERA_LANEWISE Vec3 normalize(const Vec3& a) { return a * inverse_length(a); }

TESSERA_LANEWISE Vec3 transform(const glm::mat3& m, const Vec3& v) {
  return splat(m[0]) * v.x + splat(m[1]) * v.y + splat(m[2]) * v.z;
}

TESSERA_LANEWISE Vec3 transform(const glm::mat4x3& m, const Vec3& point) {
  return splat(m[0]) * point.x + splat(m[1]) * point.y + splat(m[2]) * point.z + splat(m[3]);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
