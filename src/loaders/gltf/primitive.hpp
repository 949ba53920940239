// The corners and vertices of one primitive of a glTF mesh, from its accessors or its Draco data.
#pragma once

#include <vector>

#include "assets/rig.hpp"
#include "loaders/gltf/document.hpp"
#include "loaders/gltf/draco.hpp"

namespace tessera::gltf {

/// The primitive's KHR_draco_mesh_compression. Absent if it has none, or has the same data without its rounding.
Value draco_extension(const Value& primitive);

/// What the file says that a primitive holds, before any of it is read.
struct DeclaredSize {
  size_t vertices = 0, primitives = 0;
};
DeclaredSize declared_size(Document& document, const Value& primitive);

/// All but its targets, joints and material; it may have no corners. `draco` is null unless it has that extension.
RigShape read_shape(Document& document, const Value& primitive, const DracoMesh* draco);

/// How many of a primitive's attributes are sets of joints with their weights.
size_t count_joint_sets(const Value& primitive);
/// Throws Error unless each joint that has weight is below `joint_count`.
void read_joint_sets(Document& document, const Value& primitive, const DracoMesh* draco, size_t joint_count,
                     RigShape& shape);

/// Only the attributes that `shape` has.
VertexArrays read_target(Document& document, const Value& target, const RigShape& shape);

}  // namespace tessera::gltf
