#pragma once

#include "loaders/gltf/node_tree.hpp"

namespace tessera::gltf {

/// Of vertices, and of primitives, once every node's copy of its mesh is counted.
inline constexpr size_t kMaxDrawnElements = size_t{1} << 25;

/// All of a MeshData but its materials, which its sections refer to by their index in the file.
MeshData read_geometry(const Document& document, const NodeTree& tree, ModelSource& source);

}  // namespace tessera::gltf
