// Where a pixel's ray meets a triangle's plane, in double precision.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "assets/mesh.hpp"

namespace tessera {

/// A triangle's corners in view space.
using PlacedTriangle = std::array<glm::dvec3, 3>;

/// Some of the primitives of a part that is stored in packets.
struct PlaceJob {
  const Mesh& mesh;
  const MeshPart& part;
  const glm::dmat4x3& view_from_mesh;
  const int32_t* primitives;
  uint32_t wanted;  ///< A bit for each of `primitives`.
};

/// Whether a triangle's plane can be trusted at `depth`. A pixel's centre can lie a little outside the triangle that
/// covers it, and if the triangle is seen edge on, its plane may then be anywhere. With no area at all, the depth is
/// infinite or NaN.
[[gnu::always_inline]] inline bool is_believable(const PlacedTriangle& triangle, double depth, bool perspective) {
  // By value and with no short cuts, so that a loop over rays has no branch.
  const auto least = [](double u, double v) { return v < u ? v : u; };
  const auto most = [](double u, double v) { return u < v ? v : u; };
  const double a = triangle[0].z, b = triangle[1].z, c = triangle[2].z;
  const double nearest = least(least(a, b), c), farthest = most(most(a, b), c);
  const double slack = farthest - nearest;
  return (int64_t{depth >= nearest - slack} & int64_t{depth <= farthest + slack} &
          (int64_t{depth > 0} | int64_t{!perspective})) != 0;
}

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
[[gnu::always_inline]] inline PlaneCrossing cross_plane(const PlacedTriangle& corners, const PixelRay& ray) {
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

/// The pixels of a tile, whose `width` is a multiple of kRaysAtOnce.
struct TileOfRays {
  const int32_t* handles;                  ///< In rows that are kTileSide apart.
  const uint64_t* run_ends;                ///< For each row, a bit for each pixel whose right neighbour may differ.
  int32_t first_handle;                    ///< Those below it stand for nothing, at depth 0.
  const PlacedTriangle* const* triangles;  ///< By handle.
  const double *across, *down;             ///< By column and by row: slopes in perspective, and otherwise origins.
  int width, height;
  bool perspective;
};

}  // namespace tessera
