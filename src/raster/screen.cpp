#include "raster/screen.hpp"

#include <algorithm>

namespace tessera {
namespace {

// As near and as far as a vertex can be while its window z, and the slopes of that, stay normal floats.
constexpr double kNearestDepth = 1e-20;
constexpr double kFarthestDepth = 1e30;
constexpr double kBiasUnit = 0x1p-24;

}  // namespace

Viewport::Viewport(const Lens& lens, int width, int height)
    : perspective(lens.perspective),
      fx(static_cast<float>(lens.fx)),
      fy(static_cast<float>(lens.fy)),
      cx(static_cast<float>(lens.cx)),
      cy(static_cast<float>(lens.cy)),
      middle{width * kSubpixels / 2, height * kSubpixels / 2},
      nearest(static_cast<float>(lens.perspective ? kNearestDepth : -kFarthestDepth)),
      farthest(static_cast<float>(kFarthestDepth)) {
  near = static_cast<float>(std::clamp<double>(lens.near, nearest, farthest));
  far = static_cast<float>(std::clamp<double>(lens.far, nearest, farthest));
  if (lens.clip_plane) clip_plane = glm::vec4(*lens.clip_plane);
  if (lens.has_both_planes) bias_unit = static_cast<float>(kBiasUnit * (window_z(near) - window_z(far)));
}

ZBias::ZBias(const DepthBias& bias, const Viewport& viewport)
    : offset(-bias.constant * viewport.bias_unit), per_slope(-bias.slope) {
  if (viewport.bias_unit == 0 && bias.constant != 0) {
    const double stretch = std::max(1 + bias.constant * kBiasUnit, kBiasUnit);
    scale = static_cast<float>(viewport.perspective ? 1 / stretch : stretch);
  }
}

}  // namespace tessera
