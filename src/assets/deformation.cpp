#include "assets/deformation.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "assets/mesh_check.hpp"
#include "assets/mesh_normals.hpp"
#include "assets/posed_shapes.hpp"
#include "assets/rigged_mesh.hpp"

namespace tessera {
namespace {

size_t blocks_for(size_t vertices) { return (vertices + kBlockSize - 1) / kBlockSize; }

template <typename Vector>
std::vector<VectorBlock> in_blocks(const std::vector<Vector>& vectors) {
  std::vector<VectorBlock> blocks(blocks_for(vectors.size()));
  for (size_t i = 0; i < vectors.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) blocks[i / kBlockSize].rows[axis][i % kBlockSize] = vectors[i][axis];
  }
  return blocks;
}

VertexBlocks vertex_blocks(const VertexArrays& vertices) {
  return {in_blocks(vertices.positions), in_blocks(vertices.normals), in_blocks(vertices.tangents)};
}

// The vertex is in the last block so far.
void add_influences(const RigShape& shape, size_t vertex, ShapeBlocks& blocks) {
  double sum = 0;
  for (const JointSet& set : shape.joint_sets) {
    for (int k = 0; k < 4; ++k) sum += set.weights[vertex][k];
  }
  if (!(sum > 0)) return;
  size_t next = blocks.first_influence.back();
  for (const JointSet& set : shape.joint_sets) {
    for (int k = 0; k < 4; ++k) {
      const auto weight = static_cast<float>(set.weights[vertex][k] / sum);
      if (weight == 0) continue;
      if (next == blocks.influences.size()) blocks.influences.emplace_back();
      JointWeights& influence = blocks.influences[next++];
      influence.rows[vertex % kBlockSize] = static_cast<int32_t>(3 * set.joints[vertex][k]);
      influence.weights[vertex % kBlockSize] = weight;
    }
  }
}

ShapeBlocks shape_blocks(const RigShape& shape) {
  ShapeBlocks blocks{.vertices = vertex_blocks(shape.vertices)};
  for (const glm::vec4& tangent : shape.vertices.tangents) blocks.tangent_signs.push_back(tangent.w < 0 ? -1 : 1);
  blocks.tangent_signs.resize(blocks.vertices.tangents.size() * kBlockSize);
  for (const VertexArrays& target : shape.targets) blocks.targets.push_back(vertex_blocks(target));
  if (shape.joint_sets.empty()) return blocks;
  for (size_t vertex = 0; vertex < shape.vertices.positions.size(); ++vertex) {
    if (vertex % kBlockSize == 0) blocks.first_influence.push_back(static_cast<uint32_t>(blocks.influences.size()));
    add_influences(shape, vertex, blocks);
  }
  blocks.first_influence.push_back(static_cast<uint32_t>(blocks.influences.size()));
  return blocks;
}

bool is_drawn_flat(const RigShape& shape, Shading shading) {
  return shape.vertices.normals.empty() || (shading == Shading::flat && shape.topology == Topology::triangles);
}

bool only_moves_vertices(const RigShape& shape, Shading shading) {
  const auto paints = [](const VertexArrays& target) {
    return !target.uvs.empty() || !target.second_uvs.empty() || !target.colors.empty();
  };
  const auto is_broken = [](const glm::vec3& normal) { return unit_or_zero(normal) == glm::vec3(0); };
  return std::ranges::none_of(shape.targets, paints) &&
         (is_drawn_flat(shape, shading) || std::ranges::none_of(shape.vertices.normals, is_broken));
}

// Three vertices for each primitive, in draw order. A line is (a, b, b), and a point (a, a, a).
std::vector<uint32_t> primitive_vertices(const PiecePoser& pieces, const Rigging& rigging, const Deformation& made) {
  std::vector<uint32_t> vertices;
  for (const uint32_t piece : rigging.drawn) {
    const RigShape& shape = pieces.shape(piece);
    const uint32_t each = corners_of(shape.topology), first = made.pieces[piece].first_block * kBlockSize;
    for (size_t i = 0; i < shape.corners.size(); i += each) {
      for (uint32_t k = 0; k < 3; ++k) vertices.push_back(first + shape.corners[i + std::min(k, each - 1)]);
      if (made.pieces[piece].reverses_winding) std::swap(vertices.end()[-1], vertices.end()[-2]);
    }
  }
  return vertices;
}

std::vector<CornerVertices> packet_vertices(const Mesh& rest, const std::vector<uint32_t>& vertices) {
  std::vector<CornerVertices> corners(rest.packet_corners.size());
  for (const MeshPart& part : rest.parts) {
    const size_t stored = part.stored_corners();
    for (size_t i = 0; i < size_t{part.packet_count} * kPacketSize; ++i) {
      const size_t primitive = part.first_primitive + (i < part.primitive_count ? i : i - i % kPacketSize);
      for (size_t k = 0; k < stored; ++k) {
        corners[part.first_corner + i / kPacketSize * stored + k].lanes[i % kPacketSize] =
            static_cast<int32_t>(vertices[3 * primitive + k]);
      }
    }
  }
  return corners;
}

std::vector<uint32_t> mixed_normal_indices(std::vector<uint32_t> indices, const PiecePoser& pieces, const Mesh& rest,
                                           uint32_t first_flat) {
  const Rigging& rigging = *rest.rigging;
  for (size_t source = 0; source < rigging.drawn.size(); ++source) {
    const RigShape& shape = pieces.shape(rigging.drawn[source]);
    if (!is_drawn_flat(shape, rigging.options.shading)) continue;
    const size_t first = rest.sources[source].first_primitive;
    const size_t end = first + shape.corners.size() / corners_of(shape.topology);
    for (size_t i = 3 * first; i < 3 * end; ++i) indices[i] = static_cast<uint32_t>(first_flat + i / 3);
  }
  return indices;
}

}  // namespace

std::optional<Deformation> deformation_of(const Mesh& rest) {
  assert(rest.rigging && rest.rigging->rig);
  const Rigging& rigging = *rest.rigging;
  const Shading shading = rigging.options.shading;
  const auto is_points = [](const MeshPart& part) { return part.topology == Topology::points; };
  if (rest.shared || shading == Shading::smooth || std::ranges::all_of(rest.parts, is_points)) return std::nullopt;

  Deformation made;
  const PiecePoser pieces(*rigging.rig, rigging.rig->rest, rigging.pieces);
  for (size_t i = 0; i < pieces.size(); ++i) {
    const RigShape& shape = pieces.shape(i);
    if (!made.shapes.contains(pieces.piece(i).shape)) {
      if (!only_moves_vertices(shape, shading)) return std::nullopt;
      made.shapes.emplace(pieces.piece(i).shape, shape_blocks(shape));
    }
    (is_drawn_flat(shape, shading) ? made.has_flat_normals : made.has_vertex_normals) = true;
    made.pieces.push_back({made.block_count, pieces[i].reverses_winding()});
    made.block_count += static_cast<uint32_t>(blocks_for(shape.vertices.positions.size()));
    if (made.block_count > kMaxStoredElements / kBlockSize) return std::nullopt;
  }

  const auto vertices = std::make_shared<const std::vector<uint32_t>>(primitive_vertices(pieces, rigging, made));
  made.corners = packet_vertices(rest, *vertices);
  if (!rest.tangents.empty()) made.tangent_indices = vertices;
  if (made.has_vertex_normals) made.normal_indices = vertices;
  if (made.has_vertex_normals && made.has_flat_normals) {
    made.normal_indices = std::make_shared<const std::vector<uint32_t>>(
        mixed_normal_indices(*vertices, pieces, rest, made.block_count * kBlockSize));
  }
  return made;
}

}  // namespace tessera
