// Convex polygons in view space, and the planes that cut them. A plane keeps the points above it.
#pragma once

#include <glm/geometric.hpp>
#include <span>
#include <vector>

#include "raster/geometry.hpp"
#include "tessera/image.hpp"

namespace tessera {

inline double height_above(const glm::dvec4& plane, const glm::dvec3& point) {
  return glm::dot(glm::dvec3(plane), point) + plane.w;
}

/// Around what `lens` sees in `area`, with a pixel to spare.
inline std::vector<glm::dvec4> side_planes(const Lens& lens, const Rect& area) {
  const auto side = [&](double x, double y, double room) {
    return lens.perspective ? glm::dvec4(x, y, room, 0) : glm::dvec4(x, y, 0, room);
  };
  return {side(1, 0, (lens.cx + (1 - area.x)) / lens.fx), side(-1, 0, (area.x + area.width + 1 - lens.cx) / lens.fx),
          side(0, 1, (lens.cy + (1 - area.y)) / lens.fy), side(0, -1, (area.y + area.height + 1 - lens.cy) / lens.fy)};
}

inline std::vector<glm::dvec3> clip_polygon(std::vector<glm::dvec3> polygon, std::span<const glm::dvec4> planes) {
  std::vector<glm::dvec3> kept;
  for (const glm::dvec4& plane : planes) {
    kept.clear();
    for (size_t i = 0; i < polygon.size(); ++i) {
      const glm::dvec3& from = polygon[i];
      const glm::dvec3& to = polygon[(i + 1) % polygon.size()];
      const double before = height_above(plane, from);
      const double after = height_above(plane, to);
      if (before >= 0) kept.push_back(from);
      if ((before >= 0) != (after >= 0)) kept.push_back(from + (to - from) * (before / (before - after)));
    }
    polygon.swap(kept);
  }
  return polygon;
}

}  // namespace tessera
