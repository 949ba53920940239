// Affine transforms in double precision. The last column is the translation.
#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>

#include "base/box.hpp"

namespace tessera {

using Affine = glm::dmat4x3;

inline glm::dvec3 transform_vector(const Affine& m, const glm::dvec3& v) {
  return m[0] * v.x + m[1] * v.y + m[2] * v.z;
}
inline glm::dvec3 transform_point(const Affine& m, const glm::dvec3& p) { return transform_vector(m, p) + m[3]; }

inline Affine compose(const Affine& c_from_b, const Affine& b_from_a) {
  return {transform_vector(c_from_b, b_from_a[0]), transform_vector(c_from_b, b_from_a[1]),
          transform_vector(c_from_b, b_from_a[2]), transform_point(c_from_b, b_from_a[3])};
}

inline bool mirrors(const Affine& m) { return glm::dot(glm::cross(m[0], m[1]), m[2]) < 0; }

/// Goes the way of the inverse transpose, at any length, and also works for a transform that flattens.
inline glm::dvec3 transform_normal(const Affine& m, const glm::dvec3& n) {
  const glm::dvec3 turned = glm::cross(m[1], m[2]) * n.x + glm::cross(m[2], m[0]) * n.y + glm::cross(m[0], m[1]) * n.z;
  return mirrors(m) ? -turned : turned;
}

/// Half the size of the box around a transformed one whose half size is `half` (Arvo, "Transforming Axis-Aligned
/// Bounding Boxes", 1990).
inline glm::dvec3 half_extent(const Affine& m, const glm::dvec3& half) {
  return glm::abs(m[0]) * half.x + glm::abs(m[1]) * half.y + glm::abs(m[2]) * half.z;
}

inline DoubleBox widened(const Box& box) { return {box.low, box.high}; }

inline int longest_axis(const glm::dvec3& size) {
  return size.x > size.y ? (size.x > size.z ? 0 : 2) : (size.y > size.z ? 1 : 2);
}

}  // namespace tessera
