#include "base/portable_math.hpp"

#include <cmath>

namespace tessera::portable {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// For `x` in 0..1.
double atan_degrees(double x) {
  // Halving the angle twice brings it below 12 degrees, where the series is short.
  for (int i = 0; i < 2; ++i) x /= 1 + std::sqrt(1 + x * x);
  double sum = 0;
  for (int k = 23; k >= 1; k -= 2) sum = 1.0 / k - sum * x * x;
  return 4 * x * sum / kRadiansPerDegree;
}

}  // namespace

SinCos sin_cos_degrees(double degrees) {
  if (degrees == 0 || !std::isfinite(degrees)) return {0, 1};
  // Reducing in degrees is exact, as it never is in radians.
  const double within_turn = std::fmod(degrees, 360);
  const double quarters = std::round(within_turn / 90);
  const double x = (within_turn - 90 * quarters) * kRadiansPerDegree;
  double sin = 1;
  double cos = 1;
  for (int k = 16; k >= 2; k -= 2) {
    sin = 1 - sin * (x * x * (1.0 / (k * (k + 1))));
    cos = 1 - cos * (x * x * (1.0 / (k * (k - 1))));
  }
  sin *= x;
  switch (static_cast<int>(quarters) & 3) {
    case 0: return {sin, cos};
    case 1: return {cos, -sin};
    case 2: return {-sin, -cos};
    default: return {-cos, sin};
  }
}

double tan_degrees(double degrees) {
  const SinCos angle = sin_cos_degrees(degrees);
  return angle.sin / angle.cos;
}

double atan2_degrees(double y, double x) {
  const double across = std::abs(x);
  const double up = std::abs(y);
  if (across == 0 && up == 0) return 0;
  double angle = up <= across ? atan_degrees(up / across) : 90 - atan_degrees(across / up);
  if (x < 0) angle = 180 - angle;
  return y < 0 ? -angle : angle;
}

}  // namespace tessera::portable
