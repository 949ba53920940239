// A glTF's nodes: where each stands, and which of them the default scene shows.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "assets/rig.hpp"
#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

inline constexpr size_t kMaxNodes = size_t{1} << 20;
/// Of all the drawn nodes' paths together. A deep tree repeats each name many times.
inline constexpr size_t kMaxNodePathBytes = size_t{1} << 27;
/// Of the JSON of all the copies that are made of nodes with several parents.
inline constexpr size_t kMaxCopiedNodeBytes = size_t{1} << 24;
/// These two are of all the drawn nodes together.
inline constexpr size_t kMaxInstances = size_t{1} << 22, kMaxMorphWeights = size_t{1} << 25;

struct SceneNode {
  int index = 0;
  int in_file = 0;  ///< The same, unless it is a copy.
  bool is_visible = true;
};

struct DrawnNode {
  int index = 0, mesh = 0;
};

struct NodeTree {
  std::vector<SceneNode> in_scene;  ///< Depth first.
  std::vector<DrawnNode> drawn;  ///< Those of them that are visible and have a mesh: one for each of the rig's paths.
  /// A node with several parents is copied for each but the first, with all below it. These are by the file's node.
  std::map<int, std::vector<int>> copies;
};

/// Gives `rig` its nodes, paths, skins and rest pose. A path is the names from a node's root down, joined by `/`, and a
/// node with no name goes by its index. Throws Error if the nodes form a cycle or are past the limits.
NodeTree read_node_tree(Document& document, Rig& rig);

}  // namespace tessera::gltf
