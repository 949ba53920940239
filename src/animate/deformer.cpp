#include "animate/deformer.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/posed_shapes.hpp"

namespace tessera {
namespace {

constexpr uint32_t kPrimitivesPerMeshlet = kPacketsPerMeshlet * kPacketSize;

/// `up`, `fit` and `origin` are applied in doubles, so that the floats are those of the mesh's own space.
MatrixRows mesh_rows(const glm::dmat4& model_from_shape, const Rigging& rigging) {
  MatrixRows rows;
  for (int column = 0; column < 4; ++column) {
    const glm::dvec3 turned = upright(glm::dvec3(model_from_shape[column]), rigging.options.up);
    const glm::vec3 placed =
        column == 3 ? rigging.placement.stored(turned) : glm::vec3(turned * rigging.placement.scale);
    for (int row = 0; row < 3; ++row) rows[row][column] = placed[row];
  }
  return rows;
}

/// The joints of each skin, converted once however many pieces it moves.
class JointRows {
 public:
  explicit JointRows(const Rigging& rigging) : rigging_(rigging) {}

  const glm::vec4* of(std::span<const glm::dmat4> joints) {
    if (joints.empty()) return nullptr;
    std::vector<glm::vec4>& rows = skins_[joints.data()];
    rows.reserve(3 * joints.size());
    while (rows.size() < 3 * joints.size()) {
      for (const glm::vec4& row : mesh_rows(joints[rows.size() / 3], rigging_)) rows.push_back(row);
    }
    return rows.data();
  }

 private:
  const Rigging& rigging_;
  std::map<const glm::dmat4*, std::vector<glm::vec4>> skins_;
};

const std::optional<Deformation>& kept_deformation(const Mesh& rest) {
  KeptDeformation& kept = *rest.rigging->deformation;
  std::call_once(kept.made, [&] { kept.value = deformation_of(rest); });
  return kept.value;
}

/// Copies what no pose changes, and makes room for the rest.
void start_from_rest(const Mesh& rest, const Deformation& deformation, Mesh& mesh) {
  mesh.origin = rest.origin;
  mesh.parts = rest.parts;
  mesh.uvs = rest.uvs;
  mesh.second_uvs = rest.second_uvs;
  mesh.colors = rest.colors;
  mesh.nodes = rest.nodes;
  mesh.sources = rest.sources;
  mesh.meshlet_bounds.resize(rest.meshlet_bounds.size());
  if (mesh.packet_corners.size() != rest.packet_corners.size()) {
    mesh.packet_corners = Buffer<PacketCorner>(rest.packet_corners.size());
  }
  const size_t vertices = size_t{deformation.block_count} * kBlockSize;
  const size_t primitives = rest.parts.back().first_primitive + rest.parts.back().primitive_count;
  mesh.normals.values.resize((deformation.has_vertex_normals ? vertices : 0) +
                             (deformation.has_flat_normals ? primitives : 0));
  mesh.normals.indices = deformation.normal_indices;
  mesh.tangents.values.resize(deformation.tangent_indices ? vertices : 0);
  mesh.tangents.indices = deformation.tangent_indices;
}

}  // namespace

std::shared_ptr<Mesh> Deformer::deform(const Mesh& rest, const RigPose& pose, std::shared_ptr<Mesh> room) {
  const std::optional<Deformation>& deformation = kept_deformation(rest);
  if (!deformation) return posed_mesh(rest, pose, threads_);
  std::shared_ptr<Mesh> mesh = room ? std::move(room) : std::make_shared<Mesh>();
  start_from_rest(rest, *deformation, *mesh);
  if (!move_vertices(rest, *deformation, pose, *mesh)) return posed_mesh(rest, pose, threads_);
  pack(*deformation, *mesh);
  const Fixtures& fixtures = *rest.rigging->fixtures;
  const bool has_fixtures = !fixtures.cameras.empty() || !fixtures.lights.empty();
  mesh->rigging = has_fixtures ? std::make_shared<const Rigging>(posed_rigging(*rest.rigging, pose)) : rest.rigging;
  return mesh;
}

// False if the pose mirrors a piece, which rewinds its triangles, or is past a limit.
bool Deformer::move_vertices(const Mesh& rest, const Deformation& deformation, const RigPose& pose, Mesh& mesh) {
  const Rigging& rigging = *rest.rigging;
  const size_t vertices = size_t{deformation.block_count} * kBlockSize;
  if (positions_.size() < vertices) positions_ = Buffer<glm::vec4>(vertices);

  const PiecePoser pieces(*rigging.rig, pose, rigging.pieces);
  JointRows joints(rigging);
  std::vector<DeformJob> jobs(pieces.size());
  size_t moves = 0;
  for (size_t source = 0; source < rigging.drawn.size(); ++source) {
    const uint32_t piece = rigging.drawn[source];
    const ShapePose posed = pieces[piece];
    if (posed.reverses_winding() != deformation.pieces[piece].reverses_winding) return false;
    mesh.sources[source].scale = source_scale(posed.mean_scale(), rigging.placement);
    const size_t first = size_t{deformation.pieces[piece].first_block} * kBlockSize;
    DeformJob& job = jobs[piece];
    job = {.shape = &deformation.shapes.at(pieces.piece(piece).shape),
           .mesh_from_shape = mesh_rows(posed.model_from_shape, rigging),
           .joints = joints.of(posed.joints),
           .positions = &positions_[first],
           .normals = deformation.has_vertex_normals ? &mesh.normals.values[first] : nullptr,
           .tangents = mesh.tangents.empty() ? nullptr : &mesh.tangents.values[first]};
    for (size_t target = 0; target < posed.morph_weights.size(); ++target) {
      const auto weight = static_cast<float>(posed.morph_weights[target]);
      if (weight != 0) job.morphs.push_back({&job.shape->targets[target], weight});
    }
    moves += job.morphs.size() * posed.shape->vertices.positions.size();
    if (moves > kMaxVertexMoves) return false;
  }

  std::atomic<bool> in_range = true;
  threads_.for_ranges(deformation.block_count, kMeshGrain / kBlockSize, [&](size_t begin, size_t end) {
    const auto& starts = deformation.pieces;
    size_t piece = std::ranges::upper_bound(starts, begin, {}, &Deformation::Piece::first_block) - starts.begin() - 1;
    for (; piece < starts.size() && starts[piece].first_block < end; ++piece) {
      const size_t first = starts[piece].first_block, count = jobs[piece].shape->vertices.positions.size();
      if (!kernels_.deform_blocks(jobs[piece], std::max(begin, first) - first, std::min(end - first, count))) {
        in_range = false;
      }
    }
  });
  return in_range;
}

void Deformer::pack(const Deformation& deformation, Mesh& mesh) const {
  const size_t first_flat = deformation.has_vertex_normals ? size_t{deformation.block_count} * kBlockSize : 0;
  threads_.for_ranges(
      mesh.meshlet_bounds.size(), 2 * kMeshGrain / kPrimitivesPerMeshlet, [&](size_t begin, size_t end) {
        auto part = std::ranges::upper_bound(mesh.parts, begin, {}, &MeshPart::first_meshlet) - 1;
        for (size_t meshlet = begin; meshlet < end; ++meshlet) {
          if (meshlet == part->first_meshlet + part->meshlet_count()) ++part;
          const auto first = static_cast<uint32_t>(meshlet - part->first_meshlet) * kPrimitivesPerMeshlet;
          const size_t corner = part->first_corner + size_t{first} / kPacketSize * part->stored_corners();
          mesh.meshlet_bounds[meshlet] = kernels_.pack_posed_meshlet(
              {positions_.data(), &deformation.corners[corner], &mesh.packet_corners[corner], part->stored_corners(),
               std::min(part->primitive_count - first, kPrimitivesPerMeshlet),
               deformation.has_flat_normals ? &mesh.normals.values[first_flat + part->first_primitive + first]
                                            : nullptr});
        }
      });
  mesh.bounds = {};
  for (MeshPart& part : mesh.parts) {
    part.bounds = {};
    for (uint32_t i = 0; i < part.meshlet_count(); ++i) part.bounds.add(mesh.meshlet_bounds[part.first_meshlet + i]);
    mesh.bounds.add(part.bounds);
  }
}

void make_room_of(Mesh& mesh) {
  static const NodeNames no_nodes;
  mesh.parts.clear();
  mesh.nodes = no_nodes;
  mesh.shared = nullptr;
  mesh.rigging = nullptr;
  mesh.normals.indices = mesh.uvs.indices = mesh.second_uvs.indices = nullptr;
  mesh.colors.indices = mesh.tangents.indices = nullptr;
}

}  // namespace tessera
