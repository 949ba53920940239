#include "assets/mesh_access.hpp"

#include <algorithm>

#include "assets/mesh_normals.hpp"
#include "assets/rigged_mesh.hpp"
#include "assets/shared_shapes.hpp"

namespace tessera {
namespace {

// The last of `ranges`, which are in order and start at 0, that starts at or before `primitive`.
template <typename Range>
const Range& range_holding(const std::vector<Range>& ranges, uint32_t primitive) {
  const auto is_started = [&](const Range& range) { return range.first_primitive <= primitive; };
  return *(std::partition_point(ranges.begin(), ranges.end(), is_started) - 1);
}

template <typename T>
std::array<T, 3> at_grid_corners(const HeightGrid& grid, uint32_t primitive,
                                 T (*value)(const HeightGrid&, uint32_t, uint32_t)) {
  const uint32_t column = primitive / 2 % (grid.columns - 1), row = primitive / 2 / (grid.columns - 1);
  const uint32_t half = primitive % 2;
  return {value(grid, column + half, row), value(grid, column, row + 1), value(grid, column + 1, row + half)};
}

template <typename T>
std::array<T, 3> at_corners(const CornerValues<T>& values, uint32_t primitive) {
  if (values.empty()) return {T(0), T(0), T(0)};
  return {values.at(primitive, 0), values.at(primitive, 1), values.at(primitive, 2)};
}

uint32_t stored_primitive(const Mesh& mesh, uint32_t primitive) {
  return mesh.shared ? CopiedPrimitive(mesh, primitive).stored() : primitive;
}

glm::vec3 grid_normal(const HeightGrid& grid, uint32_t column, uint32_t row) {
  const auto at = [&](uint32_t x, uint32_t z) { return glm::dvec3(grid_position(grid, x, z)); };
  const glm::dvec3 across = at(std::min(column + 1, grid.columns - 1), row) - at(std::max(column, 1U) - 1, row);
  const glm::dvec3 along = at(column, std::min(row + 1, grid.rows - 1)) - at(column, std::max(row, 1U) - 1);
  return unit_or_zero(glm::cross(along, across));
}

glm::vec2 grid_uv(const HeightGrid& grid, uint32_t column, uint32_t row) {
  return {static_cast<float>(column) / static_cast<float>(grid.columns - 1),
          1 - static_cast<float>(row) / static_cast<float>(grid.rows - 1)};
}

uint32_t first_primitive_of_packet(const HeightGrid& grid, uint32_t packet) {
  return packet / grid.packets_per_row() * 2 * (grid.columns - 1) + packet % grid.packets_per_row() * kPacketSize;
}

template <typename Array>
size_t array_bytes(const Array& array) {
  return array.size() * sizeof(*array.data());
}

}  // namespace

glm::vec3 grid_position(const HeightGrid& grid, uint32_t column, uint32_t row) {
  return {(static_cast<float>(column) - static_cast<float>(grid.columns - 1) * 0.5F) * grid.cell.x,
          grid.heights[size_t{row} * grid.columns + column],
          (static_cast<float>(row) - static_cast<float>(grid.rows - 1) * 0.5F) * grid.cell.y};
}

const MeshPart& part_of(const Mesh& mesh, uint32_t primitive) { return range_holding(mesh.parts, primitive); }

PrimitiveRange meshlet_primitives(const Mesh& mesh, const MeshPart& part, uint32_t meshlet) {
  const auto start = [&](uint32_t packet) {
    const uint32_t offset = mesh.grid ? first_primitive_of_packet(*mesh.grid, packet) : packet * kPacketSize;
    return part.first_primitive + std::min(offset, part.primitive_count);
  };
  return {start(meshlet * kPacketsPerMeshlet), start((meshlet + 1) * kPacketsPerMeshlet)};
}

std::array<glm::vec3, 3> corner_positions(const Mesh& mesh, uint32_t primitive) {
  if (mesh.grid) return at_grid_corners(*mesh.grid, primitive, grid_position);
  if (mesh.shared) return CopiedPrimitive(mesh, primitive).positions();
  const MeshPart& part = part_of(mesh, primitive);
  const uint32_t index = primitive - part.first_primitive, lane = index % kPacketSize;
  const PrimitivePacket packet = mesh.packet(part, index / kPacketSize);
  const auto corner = [&](int k) {
    return glm::vec3(packet.row(k, 0)[lane], packet.row(k, 1)[lane], packet.row(k, 2)[lane]);
  };
  return {corner(0), corner(1), corner(2)};
}

std::array<glm::vec3, 3> corner_normals(const Mesh& mesh, uint32_t primitive) {
  if (mesh.shared) return CopiedPrimitive(mesh, primitive).normals();
  return mesh.grid ? at_grid_corners(*mesh.grid, primitive, grid_normal) : at_corners(mesh.normals, primitive);
}

std::array<glm::vec2, 3> corner_uvs(const Mesh& mesh, uint32_t primitive, int uv_set) {
  if (mesh.grid) return at_grid_corners(*mesh.grid, primitive, grid_uv);
  return at_corners(uv_set == 1 && !mesh.second_uvs.empty() ? mesh.second_uvs : mesh.uvs,
                    stored_primitive(mesh, primitive));
}

std::array<glm::vec4, 3> corner_colors(const Mesh& mesh, uint32_t primitive) {
  if (mesh.colors.empty()) return {glm::vec4(1), glm::vec4(1), glm::vec4(1)};
  return at_corners(mesh.colors, stored_primitive(mesh, primitive));
}

std::array<glm::vec4, 3> corner_tangents(const Mesh& mesh, uint32_t primitive) {
  return mesh.shared ? CopiedPrimitive(mesh, primitive).tangents() : at_corners(mesh.tangents, primitive);
}

float node_scale(const Mesh& mesh, uint32_t primitive) { return range_holding(mesh.sources, primitive).scale; }

PrimitiveSource source_of(const Mesh& mesh, uint32_t primitive) {
  const SourceRange& range = range_holding(mesh.sources, primitive);
  const auto offset = static_cast<int32_t>(primitive - range.first_primitive);
  return {range.first_triangle < 0 ? -1 : range.first_triangle + offset, range.node};
}

size_t size_in_bytes(const Mesh& mesh) {
  size_t bytes = sizeof mesh + array_bytes(mesh.parts) + array_bytes(mesh.meshlet_bounds) +
                 array_bytes(mesh.packet_corners) + array_bytes(mesh.sources) +
                 (mesh.grid ? array_bytes(mesh.grid->heights) : 0);
  bytes += sizeof(std::string) * std::min(mesh.nodes.size(), mesh.sources.size());  // Its share of the names.
  if (mesh.shared) bytes += array_bytes(mesh.shared->copies) + array_bytes(mesh.shared->coordinates);
  if (mesh.rigging) bytes += array_bytes(mesh.rigging->pieces) + array_bytes(mesh.rigging->drawn);

  std::vector<const void*> counted = {nullptr};
  const auto count = [&](const auto& attribute) {
    bytes += array_bytes(attribute.values);
    if (std::find(counted.begin(), counted.end(), attribute.indices.get()) != counted.end()) return;
    counted.push_back(attribute.indices.get());
    bytes += array_bytes(*attribute.indices);
  };
  count(mesh.normals);
  count(mesh.uvs);
  count(mesh.second_uvs);
  count(mesh.colors);
  count(mesh.tangents);
  return bytes;
}

}  // namespace tessera
