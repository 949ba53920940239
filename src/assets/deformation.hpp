// A rigged mesh, laid out so that its vertices can be morphed and skinned a register at a time. Posing changes neither
// which vertices make a primitive nor their order, so all of that is worked out once.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "assets/mesh.hpp"

namespace tessera {

/// Vertices come in blocks of this many, one to a lane. A shape's last block is filled up with zeros.
inline constexpr uint32_t kBlockSize = kPacketSize;

struct alignas(64) VectorBlock {
  float rows[3][kBlockSize];  ///< By axis and lane.
};

/// Each has a block for every kBlockSize vertices, or none.
struct VertexBlocks {
  std::vector<VectorBlock> positions, normals, tangents;
};

/// One joint of each vertex of a block.
struct alignas(64) JointWeights {
  int32_t rows[kBlockSize];  ///< The first of the joint's matrix: three times its index.
  float weights[kBlockSize];
};

struct ShapeBlocks {
  VertexBlocks vertices;
  std::vector<float> tangent_signs;  ///< One for each lane of the tangents.
  std::vector<VertexBlocks> targets;
  /// A block has as many as its vertex with the most joints. A vertex's weights sum to 1 and its zeros come last; if
  /// all are zero, it follows its node.
  std::vector<JointWeights> influences;
  std::vector<uint32_t> first_influence;  ///< Of each block, and their end. Empty without a skin.
};

/// The vertices of a PacketCorner. Lanes past a part's end repeat the first.
struct alignas(64) CornerVertices {
  int32_t lanes[kPacketSize];
};

struct Deformation {
  struct Piece {
    uint32_t first_block = 0;  ///< Of the posed vertices.
    bool reverses_winding = false;
  };

  std::map<int, ShapeBlocks> shapes;  ///< By the rig's index.
  std::vector<Piece> pieces;          ///< As in the mesh's Rigging.
  uint32_t block_count = 0;
  std::vector<CornerVertices> corners;  ///< One for each of the mesh's `packet_corners`.

  /// The normals are those of the vertices, if any are used, and then those of the primitives, if any are.
  bool has_vertex_normals = false, has_flat_normals = false;
  std::shared_ptr<const std::vector<uint32_t>> normal_indices, tangent_indices;
};

/// `rest` has a rig. Absent if its poses need more than vertices to be moved: its shapes are shared, its normals depend
/// on neighbours, it morphs uvs or colours, or it is a point cloud.
std::optional<Deformation> deformation_of(const Mesh& rest);

/// The rows of an affine matrix.
using MatrixRows = std::array<glm::vec4, 3>;

/// One piece in one pose.
struct DeformJob {
  struct Morph {
    const VertexBlocks* target;
    float weight;
  };

  const ShapeBlocks* shape = nullptr;
  std::vector<Morph> morphs;
  MatrixRows mesh_from_shape{};
  const glm::vec4* joints = nullptr;  ///< The rows of each one's matrix. Null unless it is skinned.
  /// Where its first vertex goes. The last two are null if they are not wanted.
  glm::vec4* positions = nullptr;
  glm::vec3* normals = nullptr;
  glm::vec4* tangents = nullptr;
};

/// One meshlet of a posed mesh.
struct PackJob {
  const glm::vec4* positions = nullptr;
  const CornerVertices* vertices = nullptr;
  PacketCorner* corners = nullptr;
  uint32_t stored_corners = 3, primitive_count = 0;
  glm::vec3* flat_normals = nullptr;  ///< If set, it gets one for each primitive.
};

}  // namespace tessera
