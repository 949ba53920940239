#include "assets/draw_order.hpp"

#include <algorithm>
#include <cassert>
#include <tuple>
#include <utility>

#include "assets/mesh_check.hpp"

namespace tessera {
namespace {

auto part_identity(const MeshSection& section) {
  return std::tuple(section.material, section.topology, section.doubling);
}

}  // namespace

DrawOrder::DrawOrder(const MeshData& data, std::span<const uint32_t> first_triangles) {
  assert(first_triangles.empty() || first_triangles.size() == data.sections.size());
  const auto is_points = [](const MeshSection& section) { return section.topology == Topology::points; };
  if (std::ranges::all_of(data.sections, is_points)) corners_each_ = 1;
  uint32_t index = 0, triangle = 0;
  for (size_t i = 0; i < data.sections.size(); ++i) {
    const MeshSection& section = data.sections[i];
    const uint32_t count = section.index_count / corners_of(section.topology);
    if (count == 0) continue;
    sections_.push_back({section, index, triangle, first_triangles.empty() ? triangle : first_triangles[i], count});
    primitive_count_ += count;
    if (corners_of(section.topology) != corners_each_) is_file_order_ = false;
    index += section.index_count;
    if (section.topology == Topology::triangles) triangle += count;
  }

  const auto by_part = [](const PlacedSection& a, const PlacedSection& b) {
    return part_identity(a.section) < part_identity(b.section);
  };
  if (!std::is_sorted(sections_.begin(), sections_.end(), by_part)) {
    std::stable_sort(sections_.begin(), sections_.end(), by_part);
    is_file_order_ = false;
  }
}

std::vector<MeshPart> DrawOrder::parts(std::vector<NamedMaterial> materials) const {
  std::vector<MeshPart> parts;
  const MeshSection* previous = nullptr;
  for (const PlacedSection& placed : sections_) {
    const MeshSection& section = placed.section;
    if (previous == nullptr || part_identity(*previous) != part_identity(section)) {
      MeshPart part = parts.empty() ? MeshPart{} : parts.back();
      part.first_primitive += std::exchange(part.primitive_count, 0);
      part.first_meshlet += part.meshlet_count();
      part.first_corner = part.end_corner();
      part.topology = section.topology;
      part.doubling = section.doubling;
      if (section.material != (previous == nullptr ? -1 : previous->material)) {
        part.name = std::move(materials[section.material].name);
        part.material = std::make_shared<const Material>(std::move(materials[section.material].material));
      }
      parts.push_back(std::move(part));
    }
    parts.back().primitive_count += placed.primitive_count;
    parts.back().packet_count = (parts.back().primitive_count + kPacketSize - 1) / kPacketSize;
    previous = &section;
  }
  return parts;
}

std::vector<SourceRange> DrawOrder::sources() const {
  std::vector<SourceRange> sources;
  sources.reserve(sections_.size());
  uint32_t primitive = 0;
  for (const PlacedSection& placed : sections_) {
    const bool triangles = placed.section.topology == Topology::triangles;
    sources.push_back(
        {primitive, triangles ? static_cast<int32_t>(placed.first_file_triangle) : -1, placed.section.node});
    primitive += placed.primitive_count;
  }
  return sources;
}

std::vector<uint32_t> DrawOrder::arrange_corners(std::vector<uint32_t> values) const {
  if (is_file_order_) return values;
  std::vector<uint32_t> arranged;
  arranged.reserve(corners_each_ * primitive_count_);
  for (const PlacedSection& placed : sections_) {
    const uint32_t corners = corners_of(placed.section.topology);
    const uint32_t* first = values.data() + placed.first_index;
    const uint32_t* end = first + placed.section.index_count;
    if (corners == corners_each_) {
      arranged.insert(arranged.end(), first, end);
      continue;
    }
    for (; first != end; first += corners)
      arranged.insert(arranged.end(), {*first, first[corners - 1], first[corners - 1]});
  }
  return arranged;
}

std::vector<uint32_t> DrawOrder::arrange_triangles(std::vector<uint32_t> values) const {
  if (is_file_order_ || values.empty()) return values;
  std::vector<uint32_t> arranged(primitive_count_);
  uint32_t* next = arranged.data();
  for (const PlacedSection& placed : sections_) {
    if (placed.section.topology == Topology::triangles) {
      std::copy_n(values.data() + placed.first_triangle, placed.primitive_count, next);
    }
    next += placed.primitive_count;
  }
  return arranged;
}

}  // namespace tessera
