#pragma once

#include <algorithm>
#include <numbers>

#include "base/portable_math.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// How a fog's share of a colour grows with the view depth: as its thickness, or as 1 - 2^-thickness.
struct FogCurve {
  explicit FogCurve(const Fog& fog)
      : start(static_cast<float>(fog.density ? 0 : fog.start)),
        rate(static_cast<float>(fog.density ? *fog.density * std::numbers::log2e
                                            : 1 / std::max(fog.end - fog.start, 1e-30))),
        is_exponential(fog.density.has_value()) {}

  /// The share of a colour that is left at this depth.
  double clearness(double depth) const {
    const double thickness = std::clamp((depth - start) * rate, 0.0, 100.0);
    return is_exponential ? portable::exp2(-thickness) : std::max(1 - thickness, 0.0);
  }

  float start, rate;  ///< The thickness is (depth - start) rate.
  bool is_exponential;
};

}  // namespace tessera
