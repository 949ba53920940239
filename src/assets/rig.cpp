#include "assets/rig.hpp"

#include <set>
#include <utility>

namespace tessera {
namespace {

template <typename... Lists>
size_t bytes_of_lists(const Lists&... lists) {
  return ((lists.size() * sizeof(typename Lists::value_type)) + ...);
}

size_t bytes_of_vertices(const VertexArrays& v) {
  return bytes_of_lists(v.positions, v.normals, v.uvs, v.second_uvs, v.colors, v.tangents);
}

}  // namespace

glm::dmat4 matrix_of(const NodeTransform& transform) {
  glm::dmat4 matrix = glm::mat4_cast(glm::normalize(transform.rotation));
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= transform.scale[axis];
    matrix[3][axis] = transform.translation[axis];
  }
  return matrix;
}

std::vector<glm::dmat4> chain_transforms(const Rig& rig, std::vector<glm::dmat4> parent_from_node) {
  std::vector<glm::dmat4> chained = std::move(parent_from_node);
  for (const int node : rig.parents_first) {
    if (const int parent = rig.nodes[node].parent; parent >= 0) {
      chained[node] = chained[parent] * chained[node];
    } else {
      chained[node][3] += glm::dvec4(rig.root_offset, 0);
    }
  }
  return chained;
}

RigPose rest_pose(const Rig& rig) {
  RigPose pose;
  std::vector<glm::dmat4> parent_from_node;
  for (const RigNode& node : rig.nodes) {
    parent_from_node.push_back(node.matrix ? *node.matrix : matrix_of(node.transform));
    pose.morph_weights.push_back(node.morph_weights);
  }
  pose.model_from_node = chain_transforms(rig, std::move(parent_from_node));
  return pose;
}

glm::dmat4 model_from_shape(const Rig& rig, const RigPose& pose, const RigPiece& piece) {
  const glm::dmat4& model_from_node = pose.model_from_node[piece.node];
  return piece.instance < 0 ? model_from_node : model_from_node * rig.nodes[piece.node].instances[piece.instance];
}

size_t size_in_bytes(const Rig& rig) {
  size_t bytes = bytes_of_lists(rig.nodes, rig.shapes, rig.pieces, rig.materials, rig.rest.model_from_node);
  for (const RigNode& node : rig.nodes) bytes += bytes_of_lists(node.instances, node.morph_weights);
  for (const RigShape& shape : rig.shapes) {
    bytes += bytes_of_lists(shape.corners) + bytes_of_vertices(shape.vertices);
    for (const VertexArrays& target : shape.targets) bytes += bytes_of_vertices(target);
    for (const JointSet& set : shape.joint_sets) bytes += bytes_of_lists(set.joints, set.weights);
  }
  std::set<const std::vector<float>*> keys;
  for (const Clip& clip : rig.clips) {
    for (const Channel& channel : clip.channels) keys.insert({channel.times.get(), channel.values.get()});
  }
  for (const std::vector<float>* const numbers : keys) bytes += bytes_of_lists(*numbers);
  return bytes;
}

}  // namespace tessera
