#include "assets/mesh_normals.hpp"

#include <algorithm>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"

namespace tessera {
namespace {

using CornerNormals = CornerValues<glm::vec3>;

CornerNormals flat_normals(const TriangleSurface& surface, ThreadPool& pool) {
  std::vector<glm::vec3> values(surface.primitive_count());
  pool.for_ranges(values.size(), kMeshGrain, [&](size_t begin, size_t end) {
    for (size_t primitive = begin; primitive < end; ++primitive) {
      surface.prefetch(primitive + kPrefetchDistance);
      values[primitive] = unit_or_zero(surface.area_normal(primitive));
    }
  });
  return {std::move(values), nullptr};
}

// One thread adds, since the order of a sum shows in its last bits.
CornerNormals smooth_normals(const TriangleSurface& surface, ThreadPool& pool) {
  Buffer<glm::dvec3> sums(surface.positions.size());
  const std::vector<uint32_t>& corners = *surface.corners;
  for (size_t primitive = 0; primitive < surface.primitive_count(); ++primitive) {
    surface.prefetch(primitive + kPrefetchDistance);
    const glm::dvec3 normal = surface.area_normal(primitive);
    for (size_t k = 0; k < 3; ++k) sums[corners[3 * primitive + k]] += normal;
  }
  std::vector<glm::vec3> values(sums.size());
  pool.for_ranges(values.size(), kMeshGrain, [&](size_t begin, size_t end) {
    std::transform(sums.begin() + begin, sums.begin() + end, values.data() + begin, unit_or_zero);
  });
  return {std::move(values), surface.corners};
}

CornerNormals computed_normals(const TriangleSurface& surface, Shading shading, ThreadPool& pool) {
  if (shading == Shading::flat) return flat_normals(surface, pool);
  return shading == Shading::smooth ? smooth_normals(surface, pool) : creased_normals(surface, pool);
}

// Lines and points keep what the file gives them whatever the shading, since there is nothing to compute it from.
std::vector<bool> primitives_to_compute(const TriangleSurface& surface, const CornerNormals& from_file,
                                        Shading shading) {
  const auto is_zero = [](const glm::vec3& normal) { return normal == glm::vec3(0); };
  const bool all = shading != Shading::automatic || from_file.empty();
  const bool none = !all && std::none_of(from_file.values.begin(), from_file.values.end(), is_zero);
  std::vector<bool> computed(surface.primitive_count());
  for (const MeshPart& part : surface.parts) {
    if (none || part.topology != Topology::triangles) continue;
    for (size_t p = part.first_primitive; p < part.first_primitive + part.primitive_count; ++p) {
      computed[p] = all || is_zero(from_file.at(p, 0)) || is_zero(from_file.at(p, 1)) || is_zero(from_file.at(p, 2));
    }
  }
  return computed;
}

CornerNormals merged_normals(CornerNormals kept, const CornerNormals& computed, const std::vector<bool>& is_computed) {
  std::vector<uint32_t> indices = *kept.indices;
  const auto first_computed = static_cast<uint32_t>(kept.values.size());
  for (size_t corner = 0; corner < indices.size(); ++corner) {
    if (is_computed[corner / 3])
      indices[corner] =
          first_computed + static_cast<uint32_t>(computed.index(corner / 3, static_cast<int>(corner % 3)));
  }
  kept.values.insert(kept.values.end(), computed.values.begin(), computed.values.end());
  check_mesh_limit(kept.values.size(), "normals");
  return {std::move(kept.values), std::make_shared<const std::vector<uint32_t>>(std::move(indices))};
}

}  // namespace

CornerNormals mesh_normals(const TriangleSurface& surface, CornerNormals from_file, Shading shading, ThreadPool& pool) {
  const auto is_triangles = [](const MeshPart& part) { return part.topology == Topology::triangles; };
  const bool only_triangles =
      !surface.parts.empty() && std::all_of(surface.parts.begin(), surface.parts.end(), is_triangles);
  if (only_triangles && (from_file.empty() || shading != Shading::automatic)) {
    return computed_normals(surface, shading, pool);
  }

  pool.for_ranges(from_file.values.size(), kMeshGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) from_file.values[i] = unit_or_zero(from_file.values[i]);
  });
  const std::vector<bool> is_computed = primitives_to_compute(surface, from_file, shading);
  if (from_file.empty()) {
    from_file = {{glm::vec3(0)}, std::make_shared<const std::vector<uint32_t>>(surface.corners->size())};
  }
  if (std::find(is_computed.begin(), is_computed.end(), true) == is_computed.end()) return from_file;
  return merged_normals(std::move(from_file), computed_normals(surface, shading, pool), is_computed);
}

}  // namespace tessera
