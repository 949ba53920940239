// A glTF's nodes: where each stands, and which of them the default scene shows.
#pragma once

#include <string>
#include <vector>

#include "assets/rig.hpp"
#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

inline constexpr size_t kMaxNodes = size_t{1} << 20;
/// Of all the drawn nodes' paths together. A deep tree repeats each name many times.
inline constexpr size_t kMaxNodePathBytes = size_t{1} << 27;
/// These two are of all the drawn nodes together.
inline constexpr size_t kMaxInstances = size_t{1} << 22, kMaxMorphWeights = size_t{1} << 25;

struct SceneNode {
  int index = 0;
  bool is_visible = true;
};

struct DrawnNode {
  int index = 0, mesh = 0;
};

struct NodeTree {
  std::vector<SceneNode> in_scene;  ///< Depth first.
  std::vector<DrawnNode> drawn;  ///< Those of them that are visible and have a mesh: one for each of the rig's paths.
};

/// Gives `rig` its nodes, paths, skins and rest pose. A path is the names from a node's root down, joined by `/`, and a
/// node with no name goes by its index. Throws Error unless the nodes form trees and are within the limits.
NodeTree read_node_tree(Document& document, Rig& rig);

}  // namespace tessera::gltf
