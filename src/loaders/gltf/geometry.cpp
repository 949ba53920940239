#include "loaders/gltf/geometry.hpp"

#include <algorithm>
#include <utility>

#include "assets/mesh_check.hpp"
#include "assets/posed_shapes.hpp"
#include "loaders/gltf/extensions.hpp"
#include "loaders/gltf/primitive.hpp"

namespace tessera::gltf {
namespace {

void add_traits(const RigShape& shape, RigTraits& traits) {
  const VertexArrays& has = shape.vertices;
  traits.normals |= !has.normals.empty();
  traits.uvs |= !has.uvs.empty();
  traits.second_uvs |= !has.second_uvs.empty();
  traits.colors |= !has.colors.empty();
  traits.tangents |= !has.tangents.empty();
  traits.flat_triangles |= shape.topology == Topology::triangles && has.normals.empty();
}

}  // namespace

GeometryReader::GeometryReader(Document& document, const NodeTree& tree, Rig& rig, ThreadPool& pool)
    : document_(document), rig_(rig) {
  std::vector<Source> sources = list_sources(tree);
  std::vector<std::pair<Source*, Place>> compressed;
  for (Source& source : sources) {
    if (!source.compressed.empty()) compressed.emplace_back(&source, draco_extension(source.primitive).place());
  }
  pool.for_each(compressed.size(), [&](size_t i, int) {
    const auto& [source, place] = compressed[i];
    source->draco = decode_draco(source->compressed, place);
  });
  for (Source& source : sources) {
    add_shape(source);
    source.draco = {};
  }
  add_pieces(tree);
}

// Many primitives can use one large accessor, so everything is counted before anything is read.
std::vector<GeometryReader::Source> GeometryReader::list_sources(const NodeTree& tree) {
  std::vector<Source> sources;
  DeclaredSize total;
  bool has_warned = false;
  for (const DrawnNode& drawn : tree.drawn) {
    const auto [use, is_new] = uses_.try_emplace(drawn.mesh);
    note_use(rig_.nodes[drawn.index], use->second);
    if (!is_new) continue;
    const Value mesh = document_.root()["meshes"].at(drawn.mesh);
    warn_of_skipped_extensions(mesh);
    for (const Value& primitive : mesh["primitives"].items()) {
      warn_of_skipped_extensions(primitive);
      const DeclaredSize size = declared_size(document_, primitive);
      check_drawn_count(total.vertices += size.vertices, kMaxStoredElements, "vertices");
      check_drawn_count(total.primitives += size.primitives, kMaxStoredElements, "triangles, lines and points");
      if (size.vertices > 0) {
        const Value draco = draco_extension(primitive);
        sources.push_back({primitive, &use->second, draco ? document_.view(draco["bufferView"]) : ""});
      } else if (!primitive["attributes"]) {
        primitive.forgive("a primitive has no attributes, and is left out");
      } else if (!std::exchange(has_warned, true)) {
        document_.source().warn({primitive.place(), "a primitive has no positions, and is left out"});
      }
    }
  }
  return sources;
}

void GeometryReader::note_use(const RigNode& node, MeshUse& use) {
  if (node.skin >= 0) {
    const size_t joints = rig_.skins[node.skin].joints.size();
    use.joint_count = use.joint_count == 0 ? joints : std::min(use.joint_count, joints);
  }
  use.is_weighted.resize(std::max(use.is_weighted.size(), node.morph_weights.size()));
  for (size_t target = 0; target < node.morph_weights.size(); ++target) {
    if (node.morph_weights[target] != 0) use.is_weighted[target] = true;
  }
}

void GeometryReader::add_shape(const Source& source) {
  const DracoMesh* const draco = source.compressed.empty() ? nullptr : &source.draco;
  RigShape shape = read_shape(document_, source.primitive, draco);
  if (shape.corners.empty()) return;
  const size_t count = shape.vertices.positions.size();
  check_drawn_count(vertices_ += count, kMaxStoredElements, "vertices");
  if (source.use->joint_count > 0) {
    count_moving_values(2 * count * count_joint_sets(source.primitive), source.primitive);
    read_joint_sets(document_, source.primitive, draco, source.use->joint_count, shape);
  }
  shape.targets.resize(source.primitive["targets"].size());
  const size_t weighted = std::min(shape.targets.size(), source.use->is_weighted.size());
  add_traits(shape, rig_.traits);

  const auto index = static_cast<int>(rig_.shapes.size());
  rig_.shapes.push_back(std::move(shape));
  primitives_.push_back(source.primitive);
  source.use->shapes.push_back(index);
  for (size_t target = 0; target < weighted; ++target) {
    if (source.use->is_weighted[target]) add_target(index, target);
  }
}

void GeometryReader::add_target(int shape, size_t target) {
  const Value json = primitives_[shape]["targets"].at(target);
  count_moving_values(rig_.shapes[shape].vertices.positions.size() * json.keys().size(), json);
  rig_.shapes[shape].targets[target] = read_target(document_, json, rig_.shapes[shape]);
}

void GeometryReader::count_moving_values(size_t count, const Value& blamed) {
  moving_values_ += count;
  if (moving_values_ <= kMaxMovingValues) return;
  blamed.fail("the morph targets and joints hold more than the limit of " + std::to_string(kMaxMovingValues) +
              " values");
}

void GeometryReader::read_all_targets(int mesh) {
  const auto found = uses_.find(mesh);
  if (found == uses_.end() || found->second.has_all_targets) return;
  MeshUse& use = found->second;
  for (const int shape : use.shapes) {
    for (size_t target = 0; target < rig_.shapes[shape].targets.size(); ++target) {
      if (target >= use.is_weighted.size() || !use.is_weighted[target]) add_target(shape, target);
    }
  }
  use.has_all_targets = true;
}

void GeometryReader::add_pieces(const NodeTree& tree) {
  const auto copies_of = [&](const DrawnNode& node) {
    return std::max<size_t>(rig_.nodes[node.index].instances.size(), 1);
  };
  size_t pieces = 0, primitives = 0, targets = 0;
  for (const DrawnNode& node : tree.drawn) {
    for (const int index : uses_.at(node.mesh).shapes) {
      const RigShape& shape = rig_.shapes[index];
      check_drawn_count(pieces += copies_of(node), kMaxPieces, "primitives of meshes");
      check_drawn_count(primitives += copies_of(node) * (shape.corners.size() / corners_of(shape.topology)),
                        kMaxMeshElements, "triangles, lines and points");
      check_drawn_count(targets += copies_of(node) * shape.targets.size(), kMaxVertexMoves, "morph targets");
    }
  }
  rig_.pieces.reserve(pieces);
  uint32_t triangle = 0;
  for (int path = 0; path < std::ssize(tree.drawn); ++path) {
    const DrawnNode& node = tree.drawn[path];
    const auto instances = static_cast<int>(rig_.nodes[node.index].instances.size());
    for (int instance = instances == 0 ? -1 : 0; instance < instances; ++instance) {
      for (const int shape : uses_.at(node.mesh).shapes) {
        rig_.pieces.push_back({node.index, shape, instance, path, triangle});
        if (rig_.shapes[shape].topology == Topology::triangles) triangle += rig_.shapes[shape].corners.size() / 3;
      }
    }
  }
}

}  // namespace tessera::gltf
