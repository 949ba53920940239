#include "assets/rigged_mesh.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/shared_builder.hpp"

namespace tessera {
namespace {

std::vector<uint32_t> pieces_matching(const Rig& rig, const std::string& glob) {
  std::vector<uint32_t> pieces(glob.empty() ? rig.pieces.size() : 0);
  std::iota(pieces.begin(), pieces.end(), 0);
  if (glob.empty()) return pieces;
  for (const uint32_t path : rig.paths.matching(glob)) {
    for (const RigPiece& piece : std::ranges::equal_range(rig.pieces, static_cast<int>(path), {}, &RigPiece::path)) {
      pieces.push_back(static_cast<uint32_t>(&piece - rig.pieces.data()));
    }
  }
  std::ranges::sort(pieces);
  return pieces;
}

// All but its vertices and indices.
MeshExcerpt outline_of(const PiecePoser& pieces) {
  MeshExcerpt outline{.nodes = pieces.rig().paths.names()};
  for (size_t i = 0; i < pieces.size(); ++i) {
    const RigShape& shape = pieces.shape(i);
    outline.data.sections.push_back(
        {shape.topology, static_cast<uint32_t>(shape.corners.size()), shape.material, pieces.piece(i).path});
    outline.first_triangles.push_back(pieces.piece(i).first_triangle);
  }
  take_used_materials(pieces.rig().materials, outline.data);
  return outline;
}

// Part by part, as DrawOrder has them.
std::vector<uint32_t> in_draw_order(const std::vector<MeshSection>& sections) {
  std::vector<uint32_t> order(sections.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](uint32_t i) { return std::pair(sections[i].material, sections[i].topology); });
  return order;
}

void fill_outline(const PiecePoser& pieces, MeshData& outline, ThreadPool& pool) {
  MeshData data = pose_shapes(
      pieces.size(), [&](size_t i) { return pieces[i]; }, pieces.rig().traits, pool);
  data.sections = std::move(outline.sections);
  data.materials = std::move(outline.materials);
  size_t triangles = 0;
  for (const MeshSection& section : data.sections) {
    if (section.topology == Topology::triangles) triangles += section.index_count / 3;
  }
  // glTF has what lacks normals drawn flat, which is smoothing group 0.
  if (pieces.rig().traits.flat_triangles) data.smoothing_groups.resize(triangles);
  outline = std::move(data);
}

std::vector<double> scales_of(const PiecePoser& pieces, std::span<const uint32_t> drawn) {
  std::vector<double> scales;
  scales.reserve(drawn.size());
  for (const uint32_t piece : drawn) scales.push_back(pieces[piece].mean_scale());
  return scales;
}

// It lets go of a rig with no clips before it builds, since that takes the most memory.
std::shared_ptr<Mesh> build_rigged(Rigging rigging, const RigPose& pose, std::optional<MeshPlacement> placement,
                                   Sharing sharing, ThreadPool& pool) {
  std::shared_ptr<Mesh> mesh;
  MeshExcerpt outline;
  std::vector<double> scales;
  {
    const PiecePoser pieces(*rigging.rig, pose, rigging.pieces);
    outline = outline_of(pieces);
    const std::vector<uint32_t>& drawn = rigging.drawn = in_draw_order(outline.data.sections);
    scales = scales_of(pieces, drawn);
    if (sharing == Sharing::where_worthwhile ? is_worth_sharing(pieces) : sharing == Sharing::always) {
      mesh = build_shared_mesh(pieces, drawn, outline, rigging.options, placement, pool);
    }
    if (!mesh) fill_outline(pieces, outline.data, pool);
  }
  if (rigging.rig->clips.empty()) rigging.rig = nullptr;
  if (!mesh) mesh = build_mesh(std::move(outline), rigging.options, placement, pool);

  assert(mesh->sources.size() == scales.size());
  for (size_t i = 0; i < scales.size(); ++i) mesh->sources[i].scale = source_scale(scales[i], *placement);
  rigging.placement = *placement;
  mesh->rigging = std::make_shared<const Rigging>(std::move(rigging));
  return mesh;
}

}  // namespace

float source_scale(double piece_scale, const MeshPlacement& placement) {
  const double scale = piece_scale * placement.scale;
  return static_cast<float>(is_coordinate(scale) ? scale : kMaxCoordinate);
}

std::shared_ptr<const Mesh> make_mesh(std::shared_ptr<const Rig> rig, const MeshOptions& options, ThreadPool& pool,
                                      Sharing sharing) {
  const RigPose& rest = rig->rest;
  Rigging rigging{.fixtures = rig->fixtures, .pieces = pieces_matching(*rig, options.node), .options = options};
  rigging.rig = std::move(rig);
  return build_rigged(std::move(rigging), rest, std::nullopt, sharing, pool);
}

ModelContents contents_of(const Mesh& mesh) {
  if (!mesh.rigging) return {};
  const Fixtures& fixtures = *mesh.rigging->fixtures;
  ModelContents contents{.variants = fixtures.variants};
  for (const Fixture<Camera>& camera : fixtures.cameras) contents.cameras.push_back(camera.name);
  for (const Fixture<Light>& light : fixtures.lights) contents.lights.push_back(light.name);
  return contents;
}

Rigging posed_rigging(Rigging rigging, const RigPose& pose) {
  const auto fixtures = std::make_shared<Fixtures>(*rigging.fixtures);
  for (Fixture<Camera>& camera : fixtures->cameras) camera.model_from_node = pose.model_from_node[camera.node];
  for (Fixture<Light>& light : fixtures->lights) light.model_from_node = pose.model_from_node[light.node];
  rigging.fixtures = fixtures;
  return rigging;
}

std::shared_ptr<Mesh> posed_mesh(const Mesh& rest, const RigPose& pose, ThreadPool& pool) {
  assert(rest.rigging && rest.rigging->rig);
  std::shared_ptr<Mesh> mesh =
      build_rigged(posed_rigging(*rest.rigging, pose), pose, rest.rigging->placement, Sharing::where_worthwhile, pool);
  for (size_t i = 0; i < mesh->parts.size(); ++i) mesh->parts[i].material = rest.parts[i].material;
  return mesh;
}

}  // namespace tessera
