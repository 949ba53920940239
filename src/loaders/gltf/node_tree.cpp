#include "loaders/gltf/node_tree.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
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
  for (size_t i = 0; i < count; ++i) {
    instances[i] = matrix_of({translations[i], quaternion_of(rotations[i]), scales[i]});
    const std::span numbers(glm::value_ptr(instances[i]), 16);
    if (!std::isfinite(std::accumulate(numbers.begin(), numbers.end(), 0.0))) {
      attributes.fail("instance " + std::to_string(i) + " has a number that is not finite");
    }
  }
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
    check_graph();
    make_trees();
    rig.skins.resize(document.root()["skins"].size());
  }

  NodeTree read_scene() {
    find_visible_nodes();
    for (const auto& [node, in_file, is_visible] : tree_.in_scene) {
      if (!is_visible) continue;
      const Value json = json_.at(in_file);
      warn_of_skipped_extensions(json);
      const int mesh = json["mesh"].index_or_none("meshes");
      if (mesh < 0) continue;
      tree_.drawn.push_back({node, mesh});
      add_path(node);
      read_morph_weights(json, rig_.nodes[node]);
      read_skin(json["skin"], rig_.nodes[node]);
      read_instancing(json.extension("EXT_mesh_gpu_instancing"), rig_.nodes[node]);
    }
    rig_.paths = NodeLookup(std::move(paths_));
    return std::move(tree_);
  }

 private:
  void read_node(int node) {
    const Value json = json_.at(node);
    read_transform(json, rig_.nodes[node]);
    names_.push_back(json.name_or(node));
    in_file_.push_back(node);
    for (const Value& item : json["children"].items()) {
      const int child = item.present().index_or_none("nodes");
      if (child < 0) continue;
      const int parent = std::exchange(rig_.nodes[child].parent, node);
      if (parent == node) {
        item.forgive("a child that is listed twice is drawn once");
        continue;
      }
      if (parent >= 0) item.forgive("a node with several parents is drawn under each");
      children_[node].push_back(child);
    }
  }

  // A few nodes that share children can stand for very many, so the ways to each are counted before any is copied.
  void check_graph() {
    std::vector<int> parents_left(children_.size());
    for (const std::vector<int>& children : children_) {
      for (const int child : children) ++parents_left[child];
    }
    std::vector<int> ready = roots();
    std::vector<size_t> ways(children_.size());
    for (const int root : ready) ways[root] = 1;
    size_t nodes = 0, copied_bytes = 0;
    for (size_t next = 0; next < ready.size(); ++next) {
      const int node = ready[next];
      nodes += ways[node];
      if (ways[node] > 1) copied_bytes += (ways[node] - 1) * json_.at(node).written_size();
      check_drawn_count(nodes, kMaxNodes, "nodes");
      check_drawn_count(copied_bytes, kMaxCopiedNodeBytes, "bytes of nodes that have several parents");
      for (const int child : children_[node]) {
        ways[child] += ways[node];
        if (--parents_left[child] == 0) ready.push_back(child);
      }
    }
    if (ready.size() < children_.size()) refuse_cycle(parents_left);
  }

  // Each node that still has parents left has one that does too, and going up through those ends on a cycle.
  [[noreturn]] void refuse_cycle(const std::vector<int>& parents_left) const {
    std::vector<int> above(children_.size());
    int on_cycle = 0;
    for (int node = static_cast<int>(children_.size()) - 1; node >= 0; --node) {
      if (parents_left[node] == 0) continue;
      for (const int child : children_[node]) above[child] = node;
      on_cycle = node;
    }
    for (size_t step = 0; step < children_.size(); ++step) on_cycle = above[on_cycle];
    json_.at(on_cycle).fail("the node is its own ancestor: the nodes form a cycle");
  }

  // A copy comes last, so its own children are copied in their turn.
  void make_trees() {
    for (RigNode& node : rig_.nodes) node.parent = -1;
    for (int node = 0; node < std::ssize(children_); ++node) {
      std::vector<int> children = children_[node];
      for (int& child : children) {
        if (rig_.nodes[child].parent >= 0) child = add_copy(child);
        rig_.nodes[child].parent = node;
      }
      children_[node] = std::move(children);
    }
    rig_.parents_first = depth_first(roots());
  }

  int add_copy(int node) {
    const auto copy = static_cast<int>(rig_.nodes.size());
    rig_.nodes.push_back(rig_.nodes[node]);
    children_.push_back(children_[node]);
    in_file_.push_back(in_file_[node]);
    tree_.copies[in_file_[node]].push_back(copy);
    return copy;
  }

  std::vector<int> roots() const {
    std::vector<int> found;
    for (int node = 0; node < std::ssize(rig_.nodes); ++node) {
      if (rig_.nodes[node].parent < 0) found.push_back(node);
    }
    return found;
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

  std::vector<int> nodes_in_scene() const {
    const Value scenes = document_.root()["scenes"], chosen = document_.root()["scene"];
    if (scenes.size() == 0) {
      if (chosen) chosen.forgive("the file names a scene but has none, so every node is drawn");
      return rig_.parents_first;
    }
    const Value scene = scenes.at(std::max(chosen.index_or_none("scenes"), 0));
    warn_of_skipped_extensions(scene);
    std::vector<int> listed;
    for (const Value& root : scene["nodes"].items()) {
      if (root.present().or_none()) listed.push_back(root.index("nodes"));
    }
    return depth_first(listed);
  }

  void find_visible_nodes() {
    std::vector<bool> is_visible(rig_.nodes.size());
    for (const int node : rig_.parents_first) {
      const int parent = rig_.nodes[node].parent;
      is_visible[node] = (parent < 0 || is_visible[parent]) && is_itself_visible(json_.at(in_file_[node]));
    }
    std::vector<SceneNode>& nodes = tree_.in_scene;
    for (const int node : nodes_in_scene()) nodes.push_back({node, in_file_[node], is_visible[node]});

    // A model needs a mesh, and a file that starts with none to show is meant to reveal them later.
    const auto has_mesh = [&](const SceneNode& node) {
      return static_cast<bool>(json_.at(node.in_file)["mesh"].or_none());
    };
    const auto shows_mesh = [&](const SceneNode& node) { return node.is_visible && has_mesh(node); };
    if (std::ranges::any_of(nodes, shows_mesh) || std::ranges::none_of(nodes, has_mesh)) return;
    json_.forgive("KHR_node_visibility hides every mesh, so it is ignored and all are drawn");
    for (SceneNode& node : nodes) node.is_visible = true;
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
      path.append(names_[in_file_[lineage.back()]]).append(lineage.size() > 1 ? "/" : "");
    path_bytes_ += path.size();
    if (path_bytes_ <= kMaxNodePathBytes) return;
    json_.at(in_file_[node])
        .fail("the nodes are nested so deeply that their paths pass the limit of " + std::to_string(kMaxNodePathBytes) +
              " bytes");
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
      for (const Value& joint : json["joints"].items()) {
        skin.joints.push_back(joint.present().index("nodes"));
        if (tree_.copies.contains(skin.joints.back())) {
          joint.fail("the joint stands in more than one place, since it or a node above it has several parents");
        }
      }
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
  NodeTree tree_;
  std::vector<std::vector<int>> children_;
  std::vector<int> in_file_;        // For each of the rig's nodes, the one that it is or is a copy of.
  std::vector<std::string> names_;  // By the file's node.
  std::vector<std::string> paths_;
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
