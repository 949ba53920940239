#include "assets/mesh_check.hpp"

#include <algorithm>
#include <cassert>
#include <span>
#include <string>

#include "assets/mesh.hpp"
#include "assets/mesh_builder.hpp"

namespace tessera {
namespace {

void check_count_matches(size_t count, const std::string& what, size_t expected, const std::string& counted) {
  if (count == expected) return;
  throw Error("the mesh has " + std::to_string(count) + " " + what + " for " + std::to_string(expected) + " " +
              counted);
}

void check_index(int64_t index, size_t count, const std::string& what) {
  if (index >= 0 && static_cast<size_t>(index) < count) return;
  throw Error("index " + std::to_string(index) + " is out of range: the mesh has " + std::to_string(count) + " " +
              what);
}

void check_indices(std::span<const uint32_t> indices, size_t count, const std::string& what, ThreadPool& pool) {
  pool.for_ranges(indices.size(), 8 * kMeshGrain, [&](size_t begin, size_t end) {
    uint32_t largest = 0;
    for (size_t i = begin; i < end; ++i) largest = std::max(largest, indices[i]);
    check_index(largest, count, what);
  });
}

template <typename T>
void check_attribute(const Attribute<T>& attribute, const std::string& what, const MeshData& data, ThreadPool& pool) {
  if (attribute.values.empty()) return;
  check_mesh_limit(attribute.values.size(), what);
  if (attribute.indices.empty()) {
    check_count_matches(attribute.values.size(), what, data.positions.size(), "positions");
  } else {
    check_count_matches(attribute.indices.size(), "indices of " + what, data.indices.size(), "corners");
    check_indices(attribute.indices, attribute.values.size(), what, pool);
  }
}

void check_sections(const MeshData& data) {
  size_t indices = 0, primitives = 0, triangles = 0;
  for (const MeshSection& section : data.sections) {
    const uint32_t corners = corners_of(section.topology);
    if (section.index_count % corners != 0) {
      throw Error(std::to_string(section.index_count) + " indices do not make whole " +
                  (corners == 3 ? "triangles" : "lines"));
    }
    if (section.material != -1) check_index(section.material, data.materials.size(), "materials");
    if (section.node != -1) check_index(section.node, data.nodes.size(), "nodes");
    indices += section.index_count;
    primitives += section.index_count / corners;
    if (section.topology == Topology::triangles) triangles += section.index_count / corners;
  }
  check_mesh_limit(primitives, "primitives");
  check_count_matches(data.indices.size(), "indices", indices, "corners in its sections");
  if (!data.smoothing_groups.empty()) {
    check_count_matches(data.smoothing_groups.size(), "smoothing groups", triangles, "triangles");
  }
}

}  // namespace

void check_mesh_limit(uint64_t count, std::string_view what, const Place& place) {
  if (count <= kMaxMeshElements) return;
  throw Error(place, std::to_string(count) + " " + std::string(what) + " are past the limit of " +
                         std::to_string(kMaxMeshElements) + " in a mesh");
}

std::string position_fault(std::string_view what, size_t index) {
  return std::string(what) + " " + std::to_string(index) + " has a coordinate that is not a number within -1e30..1e30";
}

void spell_out_sections(MeshData& data) {
  if (!data.sections.empty()) return;
  check_mesh_limit(data.indices.size() / 3, "triangles");
  data.sections.push_back({.index_count = static_cast<uint32_t>(data.indices.size())});
}

void check_mesh_data(const MeshData& data, ThreadPool& pool) {
  assert(!data.sections.empty());
  check_mesh_limit(data.positions.size(), "positions");
  check_sections(data);
  pool.for_ranges(data.positions.size(), 2 * kMeshGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (!is_position(data.positions[i])) throw Error(position_fault("position", i));
    }
  });
  check_indices(data.indices, data.positions.size(), "positions", pool);
  check_attribute(data.normals, "normals", data, pool);
  check_attribute(data.uvs, "uvs", data, pool);
  check_attribute(data.second_uvs, "second uvs", data, pool);
  check_attribute(data.colors, "colours", data, pool);
  check_attribute(data.tangents, "tangents", data, pool);
  check_attribute(data.scalars, "scalars", data, pool);
}

}  // namespace tessera
