// How a node's matrix moves a vertex. The order of the arithmetic shows in pixels, so all that places one does it here.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>

#include "assets/mesh_normals.hpp"

namespace tessera {

/// One coordinate of a moved point, from that row of the matrix. It never falls as one of its four terms rises.
inline double moved_coordinate(const glm::dvec4& row, double x, double y, double z) {
  return (row.x * x + row.y * y) + (row.z * z + row.w);
}

inline glm::dvec4 row_of(const glm::dmat4x3& m, int axis) { return {m[0][axis], m[1][axis], m[2][axis], m[3][axis]}; }

inline glm::dvec3 moved_point(const glm::dmat4x3& m, const glm::dvec3& p) {
  return {moved_coordinate(row_of(m, 0), p.x, p.y, p.z), moved_coordinate(row_of(m, 1), p.x, p.y, p.z),
          moved_coordinate(row_of(m, 2), p.x, p.y, p.z)};
}

/// Its results are of unit length, or zero if they have no direction.
class DirectionMover {
 public:
  explicit DirectionMover(const glm::dmat3& axes)
      : axes_(axes),
        cofactors_(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1])),
        handedness_(determinant() < 0 ? -1 : 1) {}

  double determinant() const { return glm::dot(axes_[0], cofactors_[0]); }
  bool mirrors() const { return handedness_ < 0; }

  glm::vec3 normal(const glm::vec3& n) const { return handedness_ * unit_or_zero(cofactors_ * glm::dvec3(n)); }
  /// glTF's bitangent points up the image, as ours does, so only a mirror changes the sign.
  glm::vec4 tangent(const glm::vec4& t) const {
    return {unit_or_zero(axes_ * glm::dvec3(t)), t.w < 0 ? -handedness_ : handedness_};
  }

 private:
  glm::dmat3 axes_;
  glm::dmat3 cofactors_;  ///< The inverse transpose times the determinant; it exists even for a flattening matrix.
  float handedness_;
};

}  // namespace tessera
