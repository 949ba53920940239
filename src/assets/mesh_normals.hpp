// The normals that a mesh is shaded with. docs/models.md has the rules.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <span>

#include "assets/mesh.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

/// How many primitives or corners ahead of itself a loop fetches what they point to.
inline constexpr size_t kPrefetchDistance = 24;

/// Primitives in draw order. Lines and points repeat a corner, so they have no area.
struct TriangleSurface {
  std::span<const glm::dvec3> positions;
  std::shared_ptr<const std::vector<uint32_t>> corners;  ///< Three for each primitive, into `positions`.
  std::span<const uint32_t> smoothing_groups;            ///< One for each primitive, or empty.
  std::span<const MeshPart> parts;

  size_t primitive_count() const { return corners->size() / 3; }

  /// For a loop over primitives to call a little ahead of itself: a file may name its vertices in any order.
  /// GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch(size_t primitive) const {
    if (primitive >= primitive_count()) return;
    for (size_t k = 0; k < 3; ++k) __builtin_prefetch(&positions[(*corners)[3 * primitive + k]].y);
  }

  /// Twice the area long, on the side from which the corners run counter-clockwise.
  glm::dvec3 area_normal(size_t primitive) const {
    const uint32_t* corner = corners->data() + 3 * primitive;
    const glm::dvec3& a = positions[corner[0]];
    return glm::cross(positions[corner[1]] - a, positions[corner[2]] - a);
  }
};

/// Zero for a vector that has no direction or is not finite.
inline glm::vec3 unit_or_zero(const glm::dvec3& vector) {
  const double length = std::sqrt(glm::dot(vector, vector));
  return length > 0 && length <= std::numeric_limits<double>::max() ? glm::vec3(vector / length) : glm::vec3(0);
}

/// `from_file` may be empty, and its values may be of any length or broken.
CornerValues<glm::vec3> mesh_normals(const TriangleSurface& surface, CornerValues<glm::vec3> from_file, Shading shading,
                                     ThreadPool& pool);

/// Smooths within the surface's smoothing groups or, if it has none, across its edges that are flatter than 30 degrees.
CornerValues<glm::vec3> creased_normals(const TriangleSurface& surface, ThreadPool& pool);

}  // namespace tessera
