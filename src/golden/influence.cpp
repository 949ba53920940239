#include "golden/influence.hpp"

#include <algorithm>
#include <limits>

#include "query/surface.hpp"

namespace tessera {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
/// A shadow's edge is filtered, and so reaches past the caster's outline: by this share of its size, it is assumed.
constexpr double kPenumbra = 0.05;

DoubleBox projected_bounds(const DoubleBox& bounds, const View& view) {
  const Lens& lens = view.lens;
  DoubleBox projected;
  int behind = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 point = view.view_from_world * bounds.corner(corner);
    if (lens.perspective && point.z <= 0) {
      ++behind;
    } else {
      projected.add({lens.project(point), point.z});
    }
  }
  // A box that reaches from behind the camera to before it may show anywhere.
  return behind == 0 || behind == 8 ? projected : DoubleBox{{-kEndless, -kEndless, 0}, glm::dvec3(kEndless)};
}

}  // namespace

Influence::Influence(const SceneRecord::Object& object, const PreparedScene& scene)
    : bounds_{object.bounds.low, object.bounds.high} {
  if (!object.has(kSprite)) {
    const size_t screen = object.screen < scene.tree().screens().size() ? object.screen : 0;
    view_ = scene.view(screen);
  }
  in_picture_ = projected_bounds(bounds_, view_);
  if (object.has(kSprite)) in_picture_.low.z = -kEndless;

  const double margin = kPenumbra * glm::length(bounds_.size());
  bounds_ = {bounds_.low - margin, bounds_.high + margin};
  if (!object.has(kCastsShadow) || !scene.scene().lights) return;
  for (const Light& light : *scene.scene().lights) {
    if (light.shadows) lamps_.push_back(&light);
  }
}

bool Influence::may_cover(const glm::ivec2& pixel) const {
  return pixel.x + 1 >= in_picture_.low.x && pixel.x <= in_picture_.high.x && pixel.y + 1 >= in_picture_.low.y &&
         pixel.y <= in_picture_.high.y;
}

bool Influence::may_lie_before(const ShownPoint& point) const {
  return may_cover(point.pixel) && (point.depth == 0 || in_picture_.low.z <= point.depth);
}

bool Influence::may_shadow(const ShownPoint& point) const {
  if (lamps_.empty() || point.depth == 0) return false;
  const Ray ray = pixel_ray(view_.lens, point.pixel);
  const glm::dvec3 surface = view_.world_from_view * (ray.origin + ray.direction * point.depth);
  return std::ranges::any_of(lamps_, [&](const Light* lamp) {
    return lamp->type == LightType::directional ? meets(surface, -lamp->direction, kEndless)
                                                : meets(surface, lamp->position - view_.eye - surface, 1);
  });
}

// The slab test of Kay and Kajiya, for origin + t direction with t from 0 to `length`.
bool Influence::meets(const glm::dvec3& origin, const glm::dvec3& direction, double length) const {
  double enter = 0, leave = length;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = bounds_.low[axis] - origin[axis], high = bounds_.high[axis] - origin[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enter = std::max(enter, std::min(low / direction[axis], high / direction[axis]));
    leave = std::min(leave, std::max(low / direction[axis], high / direction[axis]));
  }
  return enter <= leave;
}

}  // namespace tessera
