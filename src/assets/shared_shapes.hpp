// The geometry of a mesh that shows its shapes many times over. Each is stored once, and a copy's corners are placed as
// they are read, to the very bits that they would have if they were stored. Primitives, packets and meshlets are
// numbered as in any mesh, so one of them may hold the end of one copy and the start of the next.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x3.hpp>
#include <vector>

#include "assets/mesh.hpp"
#include "assets/mesh_placement.hpp"

namespace tessera {

struct ShapeCopy {
  glm::dmat4x3 model_from_shape{1};
  uint32_t first_primitive = 0, primitive_count = 0;
  uint32_t first_stored = 0;  ///< Where its shape's primitives start among those that are stored.
  bool is_triangles = true;
  bool is_in_place = false;  ///< Its shape is stored in the model's space already, as a skinned one is.
};

struct SharedShapes {
  std::vector<ShapeCopy> copies;  ///< By `first_primitive`, from 0.
  /// A row of `stored_count` for each axis of each corner. They are doubles, as a skin leaves them.
  Buffer<double> coordinates;
  size_t stored_count = 0;
  UpAxis up = UpAxis::y;
  bool is_flat = false;  ///< Its triangles ignore the normals that they have.
  MeshPlacement placement;

  const double* row(int corner, int axis) const { return &coordinates[(3 * corner + axis) * stored_count]; }
  const ShapeCopy& copy_holding(uint32_t primitive) const;
  /// `model_from_shape`, and then upright.
  glm::dmat4x3 upright_from_shape(const ShapeCopy& copy) const {
    const glm::dmat4x3& m = copy.model_from_shape;
    return {upright(m[0], up), upright(m[1], up), upright(m[2], up), upright(m[3], up)};
  }
};

/// Fills three `corners` with `count` primitives, at most kPacketSize, and zeros after them.
void make_packet(const SharedShapes& shared, uint32_t first, uint32_t count, PacketCorner* corners);

/// One primitive of a mesh that has shared shapes. What it gives is as in mesh_access.hpp.
class CopiedPrimitive {
 public:
  CopiedPrimitive(const Mesh& mesh, uint32_t primitive);

  /// Its number in the mesh's attributes, of which uvs and colours need no placing.
  uint32_t stored() const { return stored_; }
  std::array<glm::vec3, 3> positions() const;
  std::array<glm::vec3, 3> normals() const;
  std::array<glm::vec4, 3> tangents() const;

 private:
  const Mesh& mesh_;
  const SharedShapes& shared_;
  const ShapeCopy& copy_;
  uint32_t stored_;
  std::array<glm::dvec3, 3> upright_corners_;
};

}  // namespace tessera
