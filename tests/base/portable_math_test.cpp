#include "base/portable_math.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <initializer_list>

namespace tessera {

TEST_CASE("portable trigonometry agrees with libm") {
  for (int step = -2000; step <= 2000; ++step) {
    const double degrees = step * 0.37;
    const double radians = degrees * std::numbers::pi / 180;
    const portable::SinCos angle = portable::sin_cos_degrees(degrees);
    CHECK(std::abs(angle.sin - std::sin(radians)) < 1e-14);
    CHECK(std::abs(angle.cos - std::cos(radians)) < 1e-14);
    CHECK(std::abs(std::remainder(portable::atan2_degrees(angle.sin, angle.cos) - degrees, 360)) < 1e-12);
  }
}

TEST_CASE("right angles are exact") {
  CHECK(portable::sin_cos_degrees(90).cos == 0);
  CHECK(portable::sin_cos_degrees(-450).sin == -1);
}

TEST_CASE("portable powers agree with libm") {
  for (const double base : {1e-9, 0.003, 0.5, 1.0, 1.41, 1.42, 77.0}) {
    for (const double exponent : {-3.0, 0.0, 1 / 2.4, 2.4, 20.0}) {
      CHECK(std::abs(portable::pow(base, exponent) / std::pow(base, exponent) - 1) < 1e-12);
    }
  }
}

}  // namespace tessera
