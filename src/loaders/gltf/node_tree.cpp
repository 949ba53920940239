#include "loaders/gltf/node_tree.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace tessera::gltf {
namespace {

constexpr int kNoParent = -1;

glm::dmat4 parent_from_node(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return glm::make_mat4(node.matrix.data());
  glm::dmat4 matrix(1);
  if (!node.rotation.empty()) {
    const std::vector<double>& xyzw = node.rotation;
    matrix = glm::mat4_cast(glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2])));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!node.scale.empty()) matrix[axis] *= node.scale[axis];
    if (!node.translation.empty()) matrix[3][axis] = node.translation[axis];
  }
  return matrix;
}

std::vector<int> parents_of_nodes(const tinygltf::Model& model) {
  std::vector<int> parents(model.nodes.size(), kNoParent);
  for (size_t node = 0; node < model.nodes.size(); ++node) {
    for (const int child : model.nodes[node].children) {
      if (parents[child] != kNoParent) {
        throw Error(place_of("nodes", node, "/children"),
                    "node " + std::to_string(child) + " is already a child of node " + std::to_string(parents[child]));
      }
      parents[child] = static_cast<int>(node);
    }
  }
  return parents;
}

// A node that `roots` lead to twice is listed once.
std::vector<int> depth_first(const tinygltf::Model& model, const std::vector<int>& roots) {
  std::vector<int> order;
  std::vector<bool> listed(model.nodes.size());
  for (std::vector<int> pending(roots.rbegin(), roots.rend()); !pending.empty();) {
    const int node = pending.back();
    pending.pop_back();
    if (listed[node]) continue;
    listed[node] = true;
    order.push_back(node);
    pending.insert(pending.end(), model.nodes[node].children.rbegin(), model.nodes[node].children.rend());
  }
  return order;
}

// Parents come before their children.
std::vector<int> all_nodes_in_order(const tinygltf::Model& model, const std::vector<int>& parents) {
  std::vector<int> roots;
  for (size_t node = 0; node < parents.size(); ++node) {
    if (parents[node] == kNoParent) roots.push_back(static_cast<int>(node));
  }
  std::vector<int> order = depth_first(model, roots);
  if (order.size() == parents.size()) return order;
  // No root leads to a cycle, and going up from any node below one ends on it.
  std::ranges::sort(order);
  int node = 0;
  while (std::ranges::binary_search(order, node)) ++node;
  for (size_t step = 0; step < parents.size(); ++step) node = parents[node];
  throw Error(place_of("nodes", node), "the node is its own ancestor: the nodes form a cycle");
}

std::string node_path(const tinygltf::Model& model, const std::vector<int>& parents, int node) {
  std::vector<int> lineage;
  for (; node != kNoParent; node = parents[node]) lineage.push_back(node);
  std::string path;
  for (; !lineage.empty(); lineage.pop_back()) {
    const std::string& name = model.nodes[lineage.back()].name;
    path += name.empty() ? std::to_string(lineage.back()) : name;
    if (lineage.size() > 1) path += '/';
  }
  return path;
}

}  // namespace

NodeTree read_node_tree(const tinygltf::Model& model) {
  if (model.nodes.size() > kMaxNodes) {
    throw Error({.pointer = "/nodes"},
                std::to_string(model.nodes.size()) + " nodes are past the limit of " + std::to_string(kMaxNodes));
  }
  const std::vector<int> parents = parents_of_nodes(model);
  const std::vector<int> all = all_nodes_in_order(model, parents);
  NodeTree tree;
  tree.model_from_node.resize(all.size());
  for (const int node : all) {
    const glm::dmat4 local = parent_from_node(model.nodes[node]);
    tree.model_from_node[node] = parents[node] == kNoParent ? local : tree.model_from_node[parents[node]] * local;
  }

  size_t path_bytes = 0;
  const int scene = std::max(model.defaultScene, 0);
  for (const int node : model.scenes.empty() ? all : depth_first(model, model.scenes[scene].nodes)) {
    if (model.nodes[node].mesh < 0) continue;
    tree.drawn.push_back({node, node_path(model, parents, node)});
    path_bytes += tree.drawn.back().path.size();
    if (path_bytes <= kMaxNodePathBytes) continue;
    throw Error(place_of("nodes", node), "the nodes are nested so deeply that their paths pass the limit of " +
                                             std::to_string(kMaxNodePathBytes) + " bytes");
  }
  return tree;
}

}  // namespace tessera::gltf
