// What drawing a cloud of points as a surface takes: how far apart they are, and which of them are strays.
#pragma once

#include <vector>

#include "assets/mesh.hpp"
#include "plan/affine.hpp"
#include "raster/geometry.hpp"

namespace tessera {

/// It looks at an even sample of a large cloud, so the time that it takes is bounded.
class PointCloud {
 public:
  PointCloud(const Mesh& mesh, const MeshPart& part);

  /// How many pixels wide the points must be to close the gaps between them, in the middle of the cloud.
  float splat_size(const Affine& view_from_mesh, const Lens& lens) const;
  /// The greatest dot product of `direction` with a point that is no stray.
  double reach(const Affine& world_from_mesh, const glm::dvec3& direction) const;

 private:
  std::vector<glm::vec3> sample_;  ///< Without the strays.
  glm::dvec3 middle_{0};
  double spacing_ = 0;
};

}  // namespace tessera
