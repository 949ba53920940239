#include "assets/posed_shapes.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"
#include "assets/vertex_transform.hpp"

namespace tessera {
namespace {

// Writes the vertices of one shape, of which the first is `first` in `out`.
class VertexPoser {
 public:
  VertexPoser(const ShapePose& pose, size_t first, MeshData& out)
      : pose_(pose), shape_(*pose.shape), first_(first), out_(out) {
    for (size_t target = 0; target < pose.morph_weights.size(); ++target) {
      const double weight = pose.morph_weights[target];
      if (weight != 0) morphs_.emplace_back(&shape_.targets[target], static_cast<float>(weight));
    }
  }

  void write(size_t begin, size_t end) const {
    const VertexArrays& has = shape_.vertices;
    const auto flipped = [](const glm::vec2& uv) { return glm::vec2(uv.x, 1 - uv.y); };
    for (size_t i = begin, to = first_ + begin; i < end; ++i, ++to) {
      out_.positions[to] = morphed(&VertexArrays::positions, i);
      if (!has.normals.empty()) out_.normals.values[to] = morphed(&VertexArrays::normals, i);
      if (!has.tangents.empty()) out_.tangents.values[to] = morphed(&VertexArrays::tangents, i);
      if (!has.uvs.empty()) out_.uvs.values[to] = flipped(morphed(&VertexArrays::uvs, i));
      if (!has.second_uvs.empty()) out_.second_uvs.values[to] = flipped(morphed(&VertexArrays::second_uvs, i));
      if (has.colors.empty()) continue;
      out_.colors.values[to] = glm::clamp(morphed(&VertexArrays::colors, i) / shape_.white, 0.0F, 1.0F);
    }
    if (pose_.is_moved_later) return;
    if (pose_.joints.empty()) return move(pose_.model_from_shape, begin, end);
    for (size_t i = begin; i < end; ++i) move(pose_.matrix_at(i), i, i + 1);
  }

  void write_corners(uint32_t* corners) const {
    const size_t count = shape_.corners.size();
    for (size_t i = 0; i < count; ++i) corners[i] = static_cast<uint32_t>(first_) + shape_.corners[i];
    if (!pose_.reverses_winding()) return;
    for (size_t i = 0; i < count; i += 3) std::swap(corners[i + 1], corners[i + 2]);
  }

 private:
  template <typename T>
  T morphed(std::vector<T> VertexArrays::*attribute, size_t i) const {
    T value = (shape_.vertices.*attribute)[i];
    for (const auto& [target, weight] : morphs_) {
      if (!(target->*attribute).empty()) value += weight * (target->*attribute)[i];
    }
    return value;
  }

  void move(const glm::dmat4& matrix, size_t begin, size_t end) const {
    const glm::dmat4x3 affine(matrix);
    const DirectionMover directions{glm::dmat3(matrix)};
    for (size_t i = begin, at = first_ + begin; i < end; ++i, ++at) {
      out_.positions[at] = moved_point(affine, out_.positions[at]);
      if (!is_position(out_.positions[at])) throw Error(shape_.place, position_fault("vertex", i));
      if (!shape_.vertices.normals.empty()) out_.normals.values[at] = directions.normal(out_.normals.values[at]);
      if (!shape_.vertices.tangents.empty()) out_.tangents.values[at] = directions.tangent(out_.tangents.values[at]);
    }
  }

  const ShapePose& pose_;
  const RigShape& shape_;
  size_t first_;
  MeshData& out_;
  std::vector<std::pair<const VertexArrays*, float>> morphs_;
};

struct ShapeStart {
  size_t vertex = 0, corner = 0;
};

// One for each shape, and their end. A small file can use a large shape many times, so this comes before any memory.
std::vector<ShapeStart> shape_starts(size_t count, const std::function<ShapePose(size_t)>& pose_of) {
  std::vector<ShapeStart> starts(1);
  size_t primitives = 0, moves = 0;
  for (size_t i = 0; i < count; ++i) {
    const ShapePose pose = pose_of(i);
    const RigShape& shape = *pose.shape;
    const size_t vertices = shape.vertices.positions.size();
    starts.push_back({starts.back().vertex + vertices, starts.back().corner + shape.corners.size()});
    primitives += shape.corners.size() / corners_of(shape.topology);
    moves += vertices * (std::ranges::count_if(pose.morph_weights, [](double weight) { return weight != 0; }) +
                         (pose.joints.empty() ? 0 : shape.joint_sets.size() - 1));
    check_drawn_count(starts.back().vertex, kMaxStoredElements, "vertices");
    check_drawn_count(primitives, kMaxStoredElements, "triangles, lines and points");
    check_drawn_count(moves, kMaxVertexMoves, "morphed vertices");
  }
  return starts;
}

}  // namespace

void check_drawn_count(size_t count, size_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error({.pointer = "/nodes"},
              "the nodes draw more than the limit of " + std::to_string(limit) + " " + std::string(what));
}

glm::dmat4 ShapePose::matrix_at(size_t vertex) const {
  if (joints.empty()) return model_from_shape;
  glm::dmat4 sum(0);
  for (const JointSet& set : shape->joint_sets) {
    for (int k = 0; k < 4; ++k) {
      if (set.weights[vertex][k] != 0) sum += joints[set.joints[vertex][k]] * double{set.weights[vertex][k]};
    }
  }
  // The last element has summed the weights, which quantising leaves a little off 1.
  return sum[3][3] > 0 ? sum / sum[3][3] : model_from_shape;
}

bool ShapePose::reverses_winding() const {
  return shape->topology == Topology::triangles && DirectionMover(glm::dmat3(matrix_at(0))).mirrors();
}

double ShapePose::mean_scale() const {
  const glm::dmat3 m(joints.empty() ? model_from_shape : joints.front());
  return (glm::length(m[0]) + glm::length(m[1]) + glm::length(m[2])) / 3;
}

PiecePoser::PiecePoser(const Rig& rig, const RigPose& pose, std::span<const uint32_t> pieces)
    : rig_(rig), pose_(pose), pieces_(pieces) {
  for (const uint32_t number : pieces) {
    const int index = rig.nodes[rig.pieces[number].node].skin;
    if (index < 0 || joints_.contains(index)) continue;
    const Skin& skin = rig.skins[index];
    std::vector<glm::dmat4>& joints = joints_[index];
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      joints.push_back(pose.model_from_node[skin.joints[i]] * glm::dmat4(skin.joint_from_shape[i]));
    }
  }
}

ShapePose PiecePoser::operator[](size_t index) const {
  const int node = piece(index).node, skin = rig_.nodes[node].skin;
  const std::span<const double> weights = pose_.morph_weights[node];
  ShapePose pose{&shape(index), model_from_shape(rig_, pose_, piece(index)),
                 weights.first(std::min(weights.size(), shape(index).targets.size()))};
  if (skin >= 0 && !pose.shape->joint_sets.empty()) pose.joints = joints_.at(skin);
  return pose;
}

MeshData pose_shapes(size_t count, const std::function<ShapePose(size_t)>& pose_of, const RigTraits& traits,
                     ThreadPool& pool) {
  const std::vector<ShapeStart> starts = shape_starts(count, pose_of);
  const size_t vertices = starts.back().vertex;
  MeshData data;
  data.positions.resize(vertices);
  data.indices.resize(starts.back().corner);
  if (traits.normals) data.normals.values.resize(vertices, glm::vec3(0));
  if (traits.uvs) data.uvs.values.resize(vertices, glm::vec2(0));
  if (traits.second_uvs) data.second_uvs.values.resize(vertices, glm::vec2(0));
  if (traits.colors) data.colors.values.resize(vertices, glm::vec4(1));
  if (traits.tangents) data.tangents.values.resize(vertices, glm::vec4(0));

  pool.for_ranges(vertices, kMeshGrain, [&](size_t begin, size_t end) {
    size_t shape = std::ranges::upper_bound(starts, begin, {}, &ShapeStart::vertex) - starts.begin() - 1;
    for (; starts[shape].vertex < end; ++shape) {
      const size_t first = starts[shape].vertex;
      const ShapePose pose = pose_of(shape);
      const VertexPoser poser(pose, first, data);
      poser.write(std::max(begin, first) - first, std::min(end, starts[shape + 1].vertex) - first);
      if (first >= begin) poser.write_corners(&data.indices[starts[shape].corner]);
    }
  });
  return data;
}

}  // namespace tessera
