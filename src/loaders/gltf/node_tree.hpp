// A glTF's nodes: where each stands, and which of them the default scene draws.
#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

inline constexpr size_t kMaxNodes = size_t{1} << 20;
/// Of all the drawn nodes' paths together. A deep tree repeats each name many times.
inline constexpr size_t kMaxNodePathBytes = size_t{1} << 27;

struct DrawnNode {
  int index = 0;
  std::string path;  ///< The names from its root down, joined by `/`; a node with no name goes by its index.
};

struct NodeTree {
  std::vector<glm::dmat4> model_from_node;  ///< For every node, since any may be a joint.
  std::vector<DrawnNode> drawn;             ///< Those that have a mesh, depth first.
};

/// Throws Error unless the nodes form trees and are within the limits.
NodeTree read_node_tree(const tinygltf::Model& model);

}  // namespace tessera::gltf
