#include "shade/light_list.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace tessera {

Beam::Beam(const Viewport& viewport, const Rect& pixels) {
  // Rays go through the pixels' centres, so their borders leave half a pixel to spare.
  const auto side = [&](const glm::dvec2& inward, double room) {
    if (!viewport.perspective) return glm::dvec4(inward, 0, room);
    return glm::dvec4(inward, room, 0) / std::sqrt(1 + room * room);
  };
  const glm::dvec2 focal(viewport.fx, viewport.fy);
  const glm::dvec2 low = (glm::dvec2(pixels.x, pixels.y) - glm::dvec2(viewport.cx, viewport.cy)) / focal;
  const glm::dvec2 high = low + glm::dvec2(pixels.width, pixels.height) / focal;
  sides_ = {side({1, 0}, -low.x), side({-1, 0}, high.x), side({0, 1}, -low.y), side({0, -1}, high.y)};
}

bool Beam::may_be_lit_by(const ViewLight& light) const {
  constexpr double kRounding = 1e-5;  // Of positions and distances, which shading has as floats.
  if (!light.has_range()) return true;
  const glm::dvec4 position(light.position, 1);
  const double slack = kRounding * (std::abs(position.x) + std::abs(position.y) + std::abs(position.z));
  return std::ranges::none_of(sides_, [&](const glm::dvec4& side) {
    const double beyond = -glm::dot(side, position) - slack;
    return beyond > 0 && beyond * beyond * light.inverse_range_squared > 1 + kRounding;
  });
}

void LightList::choose(const Lighting& lighting, const Beam& beam) {
  lighting_ = &lighting;
  lights_.clear();
  has_lamps_ = has_ranges_ = has_shadows_ = false;
  for (const ViewLight& light : lighting.lights) {
    if (!beam.may_be_lit_by(light)) continue;
    lights_.push_back(&light);
    has_lamps_ |= light.type != LightType::directional;
    has_ranges_ |= light.has_range();
    has_shadows_ |= light.shadow != nullptr;
  }
}

}  // namespace tessera
