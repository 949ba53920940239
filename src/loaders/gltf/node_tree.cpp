#include "loaders/gltf/node_tree.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "assets/posed_shapes.hpp"
#include "loaders/gltf/accessors.hpp"
#include "loaders/gltf/extensions.hpp"

namespace tessera::gltf {
namespace {

glm::dquat quaternion_of(const glm::dvec4& xyzw) { return {xyzw.w, xyzw.x, xyzw.y, xyzw.z}; }

void read_transform(const Value& json, RigNode& node) {
  node.transform = {json["translation"].vector(glm::dvec3(0)),
                    quaternion_of(json["rotation"].vector(glm::dvec4(0, 0, 0, 1))),
                    json["scale"].vector(glm::dvec3(1))};
  if (const Value matrix = json["matrix"]) matrix.numbers({glm::value_ptr(node.matrix.emplace(1)), 16});
}

std::vector<glm::dmat4> read_instances(Document& document, const Value& attributes, size_t count) {
  const auto read = [&]<typename Element>(std::string_view name, const Element& absent) {
    const Value index = attributes[name];
    return index ? Accessor(document, index).elements<Element>(count) : std::vector(count, absent);
  };
  const std::vector translations = read("TRANSLATION", glm::vec3(0)), scales = read("SCALE", glm::vec3(1));
  const std::vector rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));
  if (attributes["_COLOR_0"]) attributes.forgive("the instances' colours, in \"_COLOR_0\", are not drawn");
  std::vector<glm::dmat4> instances(count);
  for (size_t i = 0; i < count; ++i)
    instances[i] = matrix_of({translations[i], quaternion_of(rotations[i]), scales[i]});
  return instances;
}

class TreeReader {
 public:
  TreeReader(Document& document, Rig& rig) : document_(document), rig_(rig), json_(document.root()["nodes"]) {
    if (json_.size() > kMaxNodes) {
      json_.fail(std::to_string(json_.size()) + " nodes are past the limit of " + std::to_string(kMaxNodes));
    }
    rig.nodes.resize(json_.size());
    children_.resize(json_.size());
    for (int node = 0; node < std::ssize(children_); ++node) read_node(node);
    order_parents_first();
    rig.skins.resize(document.root()["skins"].size());
  }

  NodeTree read_scene() {
    std::vector<bool> is_visible(rig_.nodes.size());
    for (const int node : rig_.parents_first) {
      const int parent = rig_.nodes[node].parent;
      is_visible[node] = (parent < 0 || is_visible[parent]) && is_itself_visible(json_.at(node));
    }
    NodeTree tree;
    for (const int node : nodes_in_scene()) {
      tree.in_scene.push_back({node, is_visible[node]});
      if (!is_visible[node]) continue;
      const Value json = json_.at(node);
      warn_of_skipped_extensions(json);
      const int mesh = json["mesh"].index_or_none("meshes");
      if (mesh < 0) continue;
      tree.drawn.push_back({node, mesh});
      add_path(node);
      read_morph_weights(json, rig_.nodes[node]);
      read_skin(json["skin"], rig_.nodes[node]);
      read_instancing(json.extension("EXT_mesh_gpu_instancing"), rig_.nodes[node]);
    }
    rig_.paths = NodeLookup(std::move(paths_));
    return tree;
  }

 private:
  void read_node(int node) {
    const Value json = json_.at(node);
    read_transform(json, rig_.nodes[node]);
    names_.push_back(json.name_or(node));
    for (const Value& item : json["children"].items()) {
      const int child = item.present().index("nodes");
      if (const int parent = std::exchange(rig_.nodes[child].parent, node); parent == node) {
        item.forgive("a child that is listed twice is drawn once");
      } else if (parent >= 0) {
        json["children"].fail("node " + std::to_string(child) + " is already a child of node " +
                              std::to_string(parent));
      } else {
        children_[node].push_back(child);
      }
    }
  }

  // A node that `roots` lead to twice is listed once.
  std::vector<int> depth_first(const std::vector<int>& roots) const {
    std::vector<int> order;
    std::vector<bool> listed(children_.size());
    for (std::vector<int> pending(roots.rbegin(), roots.rend()); !pending.empty();) {
      const int node = pending.back();
      pending.pop_back();
      if (listed[node]) continue;
      listed[node] = true;
      order.push_back(node);
      pending.insert(pending.end(), children_[node].rbegin(), children_[node].rend());
    }
    return order;
  }

  void order_parents_first() {
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(children_); ++node) {
      if (rig_.nodes[node].parent < 0) roots.push_back(node);
    }
    std::vector<int>& order = rig_.parents_first = depth_first(roots);
    if (order.size() == children_.size()) return;
    // No root leads to a cycle, and going up from any node below one ends on it.
    std::ranges::sort(order);
    int node = 0;
    while (std::ranges::binary_search(order, node)) ++node;
    for (size_t step = 0; step < children_.size(); ++step) node = rig_.nodes[node].parent;
    json_.at(node).fail("the node is its own ancestor: the nodes form a cycle");
  }

  std::vector<int> nodes_in_scene() const {
    const Value scenes = document_.root()["scenes"], chosen = document_.root()["scene"];
    if (scenes.size() == 0) {
      if (chosen) chosen.forgive("the file names a scene but has none, so every node is drawn");
      return rig_.parents_first;
    }
    const Value scene = scenes.at(std::max(chosen.index_or_none("scenes"), 0));
    warn_of_skipped_extensions(scene);
    std::vector<int> roots;
    for (const Value& root : scene["nodes"].items()) roots.push_back(root.present().index("nodes"));
    return depth_first(roots);
  }

  bool is_itself_visible(const Value& node) {
    bool is_visible = true;
    if (const Value visibility = node.extension("KHR_node_visibility")) {
      document_.read_optional("KHR_node_visibility", [&] { is_visible = visibility["visible"].flag(true); });
    }
    return is_visible;
  }

  void add_path(int node) {
    std::vector<int> lineage;
    for (int each = node; each >= 0; each = rig_.nodes[each].parent) lineage.push_back(each);
    std::string& path = paths_.emplace_back();
    for (; !lineage.empty(); lineage.pop_back())
      path.append(names_[lineage.back()]).append(lineage.size() > 1 ? "/" : "");
    path_bytes_ += path.size();
    if (path_bytes_ <= kMaxNodePathBytes) return;
    json_.at(node).fail("the nodes are nested so deeply that their paths pass the limit of " +
                        std::to_string(kMaxNodePathBytes) + " bytes");
  }

  void read_morph_weights(const Value& json, RigNode& node) {
    const Value weights = json["weights"].size() > 0 ? json["weights"] : json["mesh"].follow("meshes")["weights"];
    check_drawn_count(weight_count_ += weights.size(), kMaxMorphWeights, "morph weights");
    node.morph_weights.resize(weights.size());
    weights.numbers(node.morph_weights);
  }

  void read_skin(const Value& index, RigNode& node) {
    const int number = index.index_or_none("skins");
    if (number < 0) return;
    if (Skin& skin = rig_.skins[number]; skin.joints.empty()) {
      const Value json = index.follow("skins"), matrices = json["inverseBindMatrices"];
      for (const Value& joint : json["joints"].items()) skin.joints.push_back(joint.present().index("nodes"));
      skin.joint_from_shape = matrices.index_or_none("accessors") >= 0
                                  ? Accessor(document_, matrices).elements<glm::mat4>(skin.joints.size())
                                  : std::vector(skin.joints.size(), glm::mat4(1));
    }
    if (!rig_.skins[number].joints.empty()) node.skin = number;
  }

  void read_instancing(const Value& instancing, RigNode& node) {
    if (!instancing) return;
    size_t count = 0;
    document_.read_optional("EXT_mesh_gpu_instancing", [&] {
      for (const std::string& name : instancing["attributes"].keys()) {
        const Accessor accessor(document_, instancing["attributes"].required(name));
        accessor.check_count();
        count = std::max(count, accessor.count());
      }
    });
    check_drawn_count(instance_count_ += count, kMaxInstances, "instances");
    if (count == 0) return;
    document_.read_optional("EXT_mesh_gpu_instancing",
                            [&] { node.instances = read_instances(document_, instancing["attributes"], count); });
  }

  Document& document_;
  Rig& rig_;
  const Value json_;
  std::vector<std::vector<int>> children_;
  std::vector<std::string> names_, paths_;
  size_t path_bytes_ = 0, weight_count_ = 0, instance_count_ = 0;
};

}  // namespace

NodeTree read_node_tree(Document& document, Rig& rig) {
  NodeTree tree = TreeReader(document, rig).read_scene();
  document.read_optional(
      "CESIUM_RTC", [&] { rig.root_offset = document.root().extension("CESIUM_RTC")["center"].vector(glm::dvec3(0)); });
  rig.rest = rest_pose(rig);
  return tree;
}

}  // namespace tessera::gltf
