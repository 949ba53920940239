#include "assets/draw_order.hpp"

#include <algorithm>
#include <utility>

#include "assets/mesh_check.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

std::vector<bool> matching_nodes(const std::vector<std::string>& nodes, const std::string& glob) {
  std::vector<bool> matches(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) matches[i] = glob_matches(glob, nodes[i]);
  if (std::find(matches.begin(), matches.end(), true) != matches.end()) return matches;
  const std::string known = nodes.empty() ? "the model names no nodes" : "the model has " + quoted_list(nodes);
  throw Error("no node matches " + quoted(glob) + "; " + known + did_you_mean(glob, nodes));
}

std::pair<int, Topology> part_key(const MeshSection& section) { return {section.material, section.topology}; }

}  // namespace

DrawOrder::DrawOrder(const MeshData& data, const std::string& node_glob) {
  const std::vector<bool> chosen = node_glob.empty() ? std::vector<bool>() : matching_nodes(data.nodes, node_glob);
  uint32_t index = 0, triangle = 0;
  for (const MeshSection& section : data.sections) {
    const uint32_t count = section.index_count / corners_of(section.topology);
    if (count == 0) continue;
    const bool kept = node_glob.empty() || (section.node >= 0 && chosen[section.node]);
    if (kept) {
      sections_.push_back({section, index, triangle, count});
      primitive_count_ += count;
    }
    if (!kept || section.topology != Topology::triangles) is_file_order_ = false;
    index += section.index_count;
    if (section.topology == Topology::triangles) triangle += count;
  }

  const auto by_part = [](const PlacedSection& a, const PlacedSection& b) {
    return part_key(a.section) < part_key(b.section);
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
    if (previous == nullptr || part_key(*previous) != part_key(section)) {
      MeshPart part = parts.empty() ? MeshPart{} : parts.back();
      part.first_primitive += std::exchange(part.primitive_count, 0);
      part.first_meshlet += part.meshlet_count();
      part.first_corner = part.end_corner();
      part.topology = section.topology;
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
    sources.push_back({primitive, triangles ? static_cast<int32_t>(placed.first_triangle) : -1, placed.section.node});
    primitive += placed.primitive_count;
  }
  return sources;
}

std::vector<uint32_t> DrawOrder::arrange_corners(std::vector<uint32_t> values) const {
  if (is_file_order_) return values;
  std::vector<uint32_t> arranged;
  arranged.reserve(3 * primitive_count_);
  for (const PlacedSection& placed : sections_) {
    const uint32_t corners = corners_of(placed.section.topology);
    const uint32_t* first = values.data() + placed.first_index;
    const uint32_t* end = first + placed.section.index_count;
    if (corners == 3) {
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
