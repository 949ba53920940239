#include "plan/cascades.hpp"

#include <algorithm>

#include "base/portable_math.hpp"
#include "model/ranges.hpp"

namespace tessera {

std::vector<Cascade> plan_cascades(const Shadows& shadows, const DoubleBox& receivers, const Lens& lens) {
  // In perspective, each map reaches the same number of times as far as the one before, and all together this many.
  constexpr double kWidestRatio = 256;
  constexpr double kFade = 0.1;  // As a share of a cascade's length.
  const double first = std::max(receivers.low.z, lens.near);
  const double last = std::min({receivers.high.z, lens.far, shadows.distance.value_or(kMaxMagnitude)});
  if (!(first <= last)) return {};
  const double base = std::max(first, last / kWidestRatio);

  // A cascade has all of its weight before the one in front of it starts to fade, so no light leaks between them.
  std::vector<Cascade> cascades;
  glm::dvec2 fade_in(-2 * kMaxMagnitude, -kMaxMagnitude);
  double start = first;
  for (int i = 1; i <= shadows.cascades; ++i) {
    const double share = static_cast<double>(i) / shadows.cascades;
    const double end = lens.perspective ? base * portable::pow(last / base, share) : first + (last - first) * share;
    const double fade = kFade * (end - start);
    glm::dvec2 fade_out(end - fade, end);
    if (i == shadows.cascades) {
      const double distance = shadows.distance.value_or(2 * kMaxMagnitude);
      fade_out = {distance * (1 - kFade), distance};
    }
    const double slack = 1e-3 * std::abs(end);
    cascades.push_back({{std::max(fade_in.x, first) - slack, end + slack}, glm::dvec4(fade_in, fade_out)});
    fade_in = {end - 2 * fade, end - fade};
    start = end;
  }
  return cascades;
}

}  // namespace tessera
