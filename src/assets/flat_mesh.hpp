#pragma once

#include <array>
#include <optional>

#include "assets/mesh.hpp"

namespace tessera {

/// Relative to the mesh's origin.
struct FlatMesh {
  glm::dvec3 normal;                  ///< On the side from which its triangles run counter-clockwise.
  std::array<glm::dvec3, 4> corners;  ///< Of a rectangle around it, in turn.
};

inline constexpr const char* kNotFlat = "a portal's mesh must be triangles that lie in one plane, such as a \"quad\"";

/// Absent unless it is all triangles, has an area, and is flat to a thousandth of its size.
std::optional<FlatMesh> flat_mesh(const Mesh& mesh);

}  // namespace tessera
