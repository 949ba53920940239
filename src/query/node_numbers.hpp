#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "assets/mesh.hpp"
#include "plan/scene_tree.hpp"

namespace tessera {

/// Numbers the nodes of all objects from 1. An object takes one number for what belongs to no node, if it has any such
/// thing or no nodes at all, and then one for each node. Hidden objects take theirs too.
class NodeNumbers {
 public:
  explicit NodeNumbers(const SceneTree& tree) : tree_(tree), first_(tree.id_end() + 1), first_node_(tree.id_end()) {
    const Mesh* last_mesh = nullptr;
    bool loose = true;
    uint64_t next = 1;
    for (uint32_t id = 1; id < tree.id_end(); ++id) {
      const Mesh* mesh = tree[id].object != nullptr ? tree[id].object->mesh.get() : nullptr;
      if (mesh != last_mesh) loose = mesh == nullptr || has_loose_primitives(*mesh);
      last_mesh = mesh;
      first_[id] = static_cast<uint32_t>(next);
      next += loose ? 1 : 0;
      first_node_[id] = static_cast<uint32_t>(next);
      next += mesh != nullptr ? mesh->nodes.size() : 0;
      if (next > UINT32_MAX) throw Error("the scene's objects have more nodes than 32 bits can number");
    }
    first_.back() = static_cast<uint32_t>(next);
  }

  /// `node` is -1 for none.
  uint32_t number(uint32_t id, int node) const {
    return node < 0 || first_node_[id] == first_[id + 1] ? first_[id] : first_node_[id] + node;
  }
  uint32_t id_of(uint32_t number) const {
    return static_cast<uint32_t>(std::upper_bound(first_.begin(), first_.end(), number) - first_.begin() - 1);
  }
  std::string node_name(uint32_t number) const {
    const uint32_t id = id_of(number);
    return number < first_node_[id] ? "" : tree_[id].object->mesh->nodes[number - first_node_[id]];
  }

 private:
  static bool has_loose_primitives(const Mesh& mesh) {
    return mesh.nodes.empty() ||
           std::ranges::any_of(mesh.sources, [](const SourceRange& range) { return range.node < 0; });
  }

  const SceneTree& tree_;
  std::vector<uint32_t> first_, first_node_;
};

}  // namespace tessera
