#include "assets/flat_mesh.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "assets/mesh_access.hpp"

namespace tessera {

std::optional<FlatMesh> flat_mesh(const Mesh& mesh) {
  constexpr double kFlatness = 1e-3;
  const auto for_each_triangle = [&](const auto& visit) {
    for (const MeshPart& part : mesh.parts) {
      for (uint32_t i = 0; i < part.primitive_count; ++i) {
        const auto [a, b, c] = corner_positions(mesh, part.first_primitive + i);
        visit(glm::dvec3(a), glm::dvec3(b), glm::dvec3(c));
      }
    }
  };
  for (const MeshPart& part : mesh.parts) {
    if (part.topology != Topology::triangles) return std::nullopt;
  }
  glm::dvec3 largest(0);
  for_each_triangle([&](const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    const glm::dvec3 area = glm::cross(b - a, c - a);
    if (glm::dot(area, area) > glm::dot(largest, largest)) largest = area;
  });
  if (largest == glm::dvec3(0)) return std::nullopt;

  const glm::dvec3 normal = largest / glm::length(largest);
  const glm::dvec3 level = glm::cross(std::abs(normal.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1), normal);
  const glm::dvec3 across = level / glm::length(level);
  const glm::dmat3 mesh_from_plane(across, glm::cross(normal, across), normal);
  DoubleBox box;
  for_each_triangle([&](const auto&... corners) { (box.add(corners * mesh_from_plane), ...); });
  if (box.size().z > kFlatness * glm::length(box.size())) return std::nullopt;
  const auto corner = [&](int index) {
    return mesh_from_plane * glm::dvec3(glm::dvec2(box.corner(index)), box.center().z);
  };
  return FlatMesh{normal, {corner(0), corner(1), corner(3), corner(2)}};
}

}  // namespace tessera
