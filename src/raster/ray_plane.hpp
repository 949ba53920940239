// Where a pixel's ray meets a triangle's plane, in double precision.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace tessera {

/// In view space.
struct PlacedTriangle {
  std::array<glm::dvec3, 3> corners;
  double nearest, farthest;  ///< The depths between which its plane is believed.

  /// A pixel's centre can lie a little outside the triangle that covers it, and if the triangle is seen edge on, its
  /// plane may then be anywhere. With no area at all, the depth is infinite or NaN.
  bool believes(double depth) const { return depth >= nearest && depth <= farthest; }
};

/// Every ray meets the first at depth 0, and the second is never believed.
inline const PlacedTriangle kNoTriangle{{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}, 0, 0};
inline const PlacedTriangle kDoubtfulTriangle{kNoTriangle.corners, 1, -1};

/// The points origin + depth * slope, in x and y.
struct PixelRay {
  glm::dvec2 origin, slope;

  /// How far to one side of it a point lies, at the point's own depth.
  glm::dvec2 beside(const glm::dvec3& point) const { return glm::dvec2(point) - (origin + slope * point.z); }
};

struct PlaneCrossing {
  double of_b, of_c, depth;
};

/// Seen along the ray, the triangle is flat and the ray is the origin, so the barycentric coordinates are ratios of
/// areas.
[[gnu::always_inline]] inline PlaneCrossing cross_plane(const std::array<glm::dvec3, 3>& corners, const PixelRay& ray) {
  const auto cross = [](const glm::dvec2& u, const glm::dvec2& v) { return u.x * v.y - u.y * v.x; };
  const glm::dvec2 a = ray.beside(corners[0]);
  const glm::dvec2 to_b = ray.beside(corners[1]) - a;
  const glm::dvec2 to_c = ray.beside(corners[2]) - a;
  const double area = cross(to_b, to_c);
  const double of_b = cross(to_c, a) / area;
  const double of_c = cross(a, to_b) / area;
  return {of_b, of_c, corners[0].z + of_b * (corners[1].z - corners[0].z) + of_c * (corners[2].z - corners[0].z)};
}

/// Rays are taken this many at a time.
inline constexpr int kRaysAtOnce = 8;

/// A row of pixels. Each array reaches to a multiple of kRaysAtOnce.
struct RowOfRays {
  const PlacedTriangle* const* triangles;  ///< By handle.
  const int32_t* handles;
  const double* across;  ///< With `down`, the rays' slopes in perspective, and otherwise their origins.
  double down;
  int count;
  bool perspective;
};

}  // namespace tessera
