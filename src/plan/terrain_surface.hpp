// The height of a terrain's surface, for standing objects on it.
#pragma once

#include "assets/mesh.hpp"
#include "plan/affine.hpp"

namespace tessera {

/// A terrain as it is placed. Beyond its border, its surface goes on at the height of the border.
class TerrainSurface {
 public:
  TerrainSurface(const Mesh& terrain, const Affine& world_from_object);

  /// The greatest `t` for which `point + t * up` is on the surface. It is 0 if there is no telling: the line runs level
  /// with the terrain, or a scale of zero has left one of them without a direction.
  double meet(const glm::dvec3& point, const glm::dvec3& up) const;

 private:
  double height_at(double x, double z) const;

  const Mesh* terrain_;
  glm::dmat3 mesh_from_world_{0};
  glm::dvec3 world_origin_;
};

}  // namespace tessera
