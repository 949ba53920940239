#include "assets/mesh_builder.hpp"

#include <algorithm>
#include <utility>

#include "assets/draw_order.hpp"
#include "assets/mesh.hpp"
#include "assets/mesh_check.hpp"
#include "assets/mesh_normals.hpp"
#include "assets/node_index.hpp"
#include "assets/scalars.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

template <typename Vector>
void stand_upright(std::vector<Vector>& vectors) {
  for (Vector& vector : vectors) vector = upright(vector, UpAxis::z);
}

// The positions at the corners of the primitives, in draw order.
struct CornerPositions {
  std::span<const glm::dvec3> positions;
  std::span<const uint32_t> corners;
  uint32_t corners_each;

  // It is meant for going through them in order.
  const glm::dvec3& operator[](size_t corner) const {
    const glm::dvec3& ahead = positions[corners[std::min(corner + 3 * kPrefetchDistance, corners.size() - 1)]];
    __builtin_prefetch(&ahead.x);
    __builtin_prefetch(&ahead.z);  // One position in four lies across two cache lines.
    return positions[corners[corner]];
  }
};

// Positions that no primitive uses don't count. Marking the others first reads each once, and in order.
DoubleBox bounds_of_corners(const CornerPositions& at, ThreadPool& pool) {
  constexpr size_t kGrain = 4 * kMeshGrain;
  Buffer<bool> is_used(at.positions.size());
  for (bool* const marks = is_used.data(); const uint32_t position : at.corners) marks[position] = true;
  std::vector<DoubleBox> pieces(is_used.size() / kGrain + 1);
  pool.for_ranges(is_used.size(), kGrain, [&](size_t begin, size_t end) {
    DoubleBox piece;
    for (size_t i = begin; i < end; ++i) {
      if (is_used[i]) piece.add(at.positions[i]);
    }
    pieces[begin / kGrain] = piece;
  });
  DoubleBox bounds;
  for (const DoubleBox& piece : pieces) bounds.add(piece);
  return bounds;
}

// `at` and `placement` are copies, so that they can stay in registers.
Box pack_meshlet(const CornerPositions at, const MeshPlacement placement, const MeshPart& part, uint32_t meshlet,
                 Mesh& mesh) {
  constexpr uint32_t kMeshletSize = kPacketsPerMeshlet * kPacketSize;
  const size_t stored = part.stored_corners(), end = std::min(part.primitive_count, (meshlet + 1) * kMeshletSize);
  Box bounds;
  for (size_t i = size_t{meshlet} * kMeshletSize; i < end; ++i) {
    PacketCorner* const packet = &mesh.packet_corners[part.first_corner + i / kPacketSize * stored];
    const size_t first = at.corners_each * (part.first_primitive + i);
    for (size_t k = 0; k < stored; ++k) {
      const glm::vec3 position = placement.stored(at[first + k]);
      packet[k].position[0][i % kPacketSize] = position.x;
      packet[k].position[1][i % kPacketSize] = position.y;
      packet[k].position[2][i % kPacketSize] = position.z;
      bounds.add(position);
    }
  }
  return {bounds.low, bounds.high};
}

// Sets the mesh's origin, its packets and all of its bounds.
void pack_positions(const CornerPositions& at, const MeshPlacement& placement, Mesh& mesh, ThreadPool& pool) {
  mesh.origin = placement.origin;
  if (mesh.parts.empty()) return;
  const MeshPart& last = mesh.parts.back();
  mesh.packet_corners = Buffer<PacketCorner>(last.end_corner());
  mesh.meshlet_bounds.resize(last.first_meshlet + last.meshlet_count());
  pool.for_ranges(
      mesh.meshlet_bounds.size(), kMeshGrain / kPacketSize / kPacketsPerMeshlet, [&](size_t begin, size_t end) {
        for (auto meshlet = static_cast<uint32_t>(begin); meshlet < end; ++meshlet) {
          const MeshPart& part = mesh.parts[mesh.part_of_meshlet(meshlet)];
          mesh.meshlet_bounds[meshlet] = pack_meshlet(at, placement, part, meshlet - part.first_meshlet, mesh);
        }
      });
  for (MeshPart& part : mesh.parts) {
    for (uint32_t meshlet = 0; meshlet < part.meshlet_count(); ++meshlet)
      part.bounds.add(mesh.meshlet_bounds[part.first_meshlet + meshlet]);
    mesh.bounds.add(part.bounds);
  }
}

// Puts attributes in draw order, and lets those that are indexed alike share their indices. Points need none.
class AttributeArranger {
 public:
  AttributeArranger(const DrawOrder& order, std::shared_ptr<const std::vector<uint32_t>> position_corners)
      : order_(order), known_{std::move(position_corners)} {}

  template <typename T>
  CornerValues<T> operator()(Attribute<T> attribute) {
    if (attribute.values.empty()) return {};
    zero_non_finite(attribute.values);
    const auto indices = shared_indices(std::move(attribute.indices));
    if (order_.corners_each() == 3) return {std::move(attribute.values), indices};
    std::vector<T> of_points;
    of_points.reserve(indices->size());
    for (const uint32_t index : *indices) of_points.push_back(attribute.values[index]);
    return {std::move(of_points), nullptr};
  }

 private:
  std::shared_ptr<const std::vector<uint32_t>> shared_indices(std::vector<uint32_t> indices) {
    if (indices.empty()) return known_.front();
    std::vector<uint32_t> arranged = order_.arrange_corners(std::move(indices));
    for (const auto& known : known_) {
      if (*known == arranged) return known;
    }
    return known_.emplace_back(std::make_shared<const std::vector<uint32_t>>(std::move(arranged)));
  }

  const DrawOrder& order_;
  std::vector<std::shared_ptr<const std::vector<uint32_t>>> known_;
};

}  // namespace

void refuse_variant(const MeshOptions& options) {
  if (!options.variant.empty())
    throw Error("there is no variant " + quoted(options.variant) + "; only a glTF has variants");
}

std::shared_ptr<Mesh> build_mesh(MeshExcerpt excerpt, const MeshOptions& options,
                                 std::optional<MeshPlacement>& placement, ThreadPool& pool) {
  MeshData& data = excerpt.data;
  if (options.up == UpAxis::z) {
    stand_upright(data.positions);
    stand_upright(data.normals.values);
    stand_upright(data.tangents.values);
  }

  // Computed normals never point backward.
  for (MeshSection& section : data.sections) {
    if (options.shading != Shading::automatic) section.doubling = std::min(section.doubling, Doubling::twin);
  }

  const DrawOrder order(data, excerpt.first_triangles);
  auto mesh = std::make_shared<Mesh>();
  mesh->parts = order.parts(std::move(data.materials));
  mesh->sources = order.sources();
  mesh->nodes = excerpt.nodes;

  const auto corners = std::make_shared<const std::vector<uint32_t>>(order.arrange_corners(std::move(data.indices)));
  const std::vector<uint32_t> groups = order.arrange_triangles(std::move(data.smoothing_groups));
  const auto set_attributes = [&] {
    AttributeArranger arrange(order, corners);
    mesh->uvs = arrange(std::move(data.uvs));
    mesh->second_uvs = arrange(std::move(data.second_uvs));
    mesh->colors = arrange(std::move(data.colors));
    mesh->tangents = arrange(std::move(data.tangents));
    mesh->normals = arrange(std::move(data.normals));
    if (order.corners_each() == 1) {
      for (glm::vec3& normal : mesh->normals.values) normal = unit_or_zero(normal);
    } else {
      const TriangleSurface surface{data.positions, corners, groups, mesh->parts};
      mesh->normals = mesh_normals(surface, std::move(mesh->normals), options.shading, pool);
    }
  };
  // Attributes have serial stretches, which packing fills. A small mesh is not worth waking a thread for.
  pool.for_ranges(2, corners->size() > 3 * kMeshGrain ? 1 : 2, [&](size_t begin, size_t end) {
    if (begin == 0) set_attributes();
    if (end != 2) return;
    const CornerPositions at{data.positions, *corners, order.corners_each()};
    if (!placement) placement = placement_of(bounds_of_corners(at, pool), options);
    pack_positions(at, *placement, *mesh, pool);
  });
  return mesh;
}

std::shared_ptr<const Mesh> make_mesh(const NodeIndex& model, const MeshOptions& options, ThreadPool& pool) {
  std::optional<MeshPlacement> placement;
  refuse_variant(options);
  return build_mesh(model.select(options.node), options, placement, pool);
}

std::shared_ptr<const Mesh> make_mesh(MeshData data, const MeshOptions& options, ThreadPool& pool) {
  refuse_variant(options);
  spell_out_sections(data);
  check_mesh_data(data, pool);
  // Before nodes are chosen, so that all of a model's nodes have one range.
  const std::shared_ptr<const ScalarLegend> legend = options.scalars ? map_scalars(*options.scalars, data) : nullptr;
  std::optional<MeshPlacement> placement;
  std::shared_ptr<Mesh> mesh;
  if (options.node.empty()) {
    const NodeNames nodes(std::exchange(data.nodes, {}));
    mesh = build_mesh({.data = std::move(data), .nodes = nodes}, options, placement, pool);
  } else {
    mesh = build_mesh(NodeIndex(std::move(data), pool).select(options.node), options, placement, pool);
  }
  mesh->scalars = legend;
  return mesh;
}

std::shared_ptr<const Mesh> make_mesh(MeshData data, const MeshOptions& options) {
  ThreadPool pool(1);
  return make_mesh(std::move(data), options, pool);
}

}  // namespace tessera
