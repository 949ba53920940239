// Rays against a draw's triangles, from coarse to fine.
#pragma once

#include <limits>
#include <optional>

#include "query/surface.hpp"

namespace tessera {

/// The stretch of a ray that counts, by its parameter.
struct RaySpan {
  double from = 0, to = std::numeric_limits<double>::infinity();
};

enum class Faces {
  any,
  /// A face that the draw culls counts only if the ray meets no other.
  drawn_first,
};

/// The first place where `ray`, which is in the draw's view space, meets one of its triangles. No ray slips between
/// triangles that share their corners.
std::optional<SurfacePoint> first_crossing(const Surface& surface, const Ray& ray, RaySpan span, Faces faces);

/// Whether the draw's raster state drops a triangle that is seen from this side.
inline bool is_culled(const Geometry& geometry, bool back_face) {
  return geometry.part->topology == Topology::triangles && geometry.cull == (back_face ? Cull::back : Cull::front);
}

}  // namespace tessera
