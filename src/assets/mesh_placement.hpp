// From the space of a model's file to its mesh's: the options `up`, `fit` and `origin`.
#pragma once

#include <utility>

#include "base/box.hpp"
#include "tessera/mesh.hpp"

namespace tessera {

/// For a model whose `up` is Z, a quarter turn about X, which takes +Z to +Y.
template <typename Vector>
Vector upright(Vector vector, UpAxis up) {
  if (up == UpAxis::z) vector.z = -std::exchange(vector.y, vector.z);
  return vector;
}

/// An upright position p ends up at origin + (p - anchor) * scale, and the second term is kept as floats.
struct MeshPlacement {
  glm::dvec3 origin{0}, anchor{0};
  double scale = 1;

  glm::vec3 stored(const glm::dvec3& position) const { return (position - anchor) * scale; }
};

/// `bounds` are upright. Throws Error if the options take the model out of range.
MeshPlacement placement_of(const DoubleBox& bounds, const MeshOptions& options);

}  // namespace tessera
