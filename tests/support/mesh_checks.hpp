// What the tests of meshes and their loaders share.
#pragma once

#include <doctest/doctest.h>

#include <glm/geometric.hpp>
#include <string>

#include "support/error_text.hpp"
#include "tessera/error.hpp"
#include "tessera/mesh.hpp"

namespace tessera::test {

template <typename Vector>
bool is_near(const Vector& a, const Vector& b, double tolerance = 1e-6) {
  return glm::distance(a, b) <= tolerance;
}

/// Each corner's position, in the file's order.
inline std::vector<glm::dvec3> corners_in(const MeshData& data) {
  std::vector<glm::dvec3> corners;
  corners.reserve(data.indices.size());
  for (const uint32_t index : data.indices) corners.push_back(data.positions.at(index));
  return corners;
}

template <typename T>
T at_corner(const MeshData& data, const Attribute<T>& attribute, size_t corner) {
  return attribute.values.at((attribute.indices.empty() ? data.indices : attribute.indices).at(corner));
}

}  // namespace tessera::test
