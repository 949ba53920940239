#include "assets/node_index.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "assets/doubled_faces.hpp"
#include "assets/mesh_check.hpp"

namespace tessera {
namespace {

// Returns the values that `indices` use, in the same order as before, and points the indices at them.
std::vector<uint32_t> renumber(std::vector<uint32_t>& indices) {
  if (indices.empty()) return {};
  const auto [least, most] = std::ranges::minmax(indices);
  std::vector<uint32_t> used;
  if (most - least <= 2 * indices.size()) {
    // A node's values usually lie together, and a few unused ones among them do no harm.
    used.resize(most - least + 1);
    std::iota(used.begin(), used.end(), least);
    for (uint32_t& index : indices) index -= used.front();
    return used;
  }
  used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (uint32_t& index : indices) index = static_cast<uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  return used;
}

template <typename T>
std::vector<T> values_at(const std::vector<T>& values, const std::vector<uint32_t>& indices) {
  std::vector<T> chosen;
  chosen.reserve(indices.size());
  for (const uint32_t index : indices) chosen.push_back(values[index]);
  return chosen;
}

// Does nothing if `from` is a list that the model lacks.
void append_stretch(const std::vector<uint32_t>& from, size_t first, size_t count, std::vector<uint32_t>& to) {
  if (!from.empty()) to.insert(to.end(), from.data() + first, from.data() + first + count);
}

// Calls `visit(from's, to's)` for each attribute that `from` has.
template <typename Visit>
void for_each_attribute(const MeshData& from, MeshData& to, const Visit& visit) {
  const auto visit_each = [&](auto... members) {
    (((from.*members).values.empty() ? void() : visit(from.*members, to.*members)), ...);
  };
  visit_each(&MeshData::normals, &MeshData::uvs, &MeshData::second_uvs, &MeshData::colors, &MeshData::tangents);
}

}  // namespace

// Parts are drawn in the order of their materials, which stays.
void take_used_materials(const std::vector<NamedMaterial>& materials, MeshData& data) {
  std::vector<uint32_t> used;
  for (const MeshSection& section : data.sections) {
    if (section.material >= 0) used.push_back(static_cast<uint32_t>(section.material));
  }
  data.materials = values_at(materials, renumber(used));
  auto next = used.begin();
  for (MeshSection& section : data.sections) {
    if (section.material >= 0) section.material = static_cast<int>(*next++);
  }
}

NodeIndex::NodeIndex(MeshData data, ThreadPool& pool) : data_(std::move(data)) {
  spell_out_sections(data_);
  check_mesh_data(data_, pool);
  nodes_ = NodeLookup(std::exchange(data_.nodes, {}));
  sections_of_node_.resize(nodes_.names().size());
  SectionStart next{0, 0};
  for (const MeshSection& section : data_.sections) {
    if (section.node >= 0) sections_of_node_[section.node].push_back(static_cast<uint32_t>(starts_.size()));
    starts_.push_back(next);
    next.index += section.index_count;
    if (section.topology == Topology::triangles) next.triangle += section.index_count / 3;
  }
}

MeshExcerpt NodeIndex::select(const std::string& glob) const {
  std::vector<uint32_t> sections;
  for (const uint32_t node : nodes_.matching(glob)) {
    sections.insert(sections.end(), sections_of_node_[node].begin(), sections_of_node_[node].end());
  }
  std::ranges::sort(sections);

  MeshExcerpt excerpt{.nodes = nodes_.names()};
  MeshData& data = excerpt.data;
  for (const uint32_t number : sections) {
    const MeshSection& section = data.sections.emplace_back(data_.sections[number]);
    const SectionStart start = starts_[number];
    excerpt.first_triangles.push_back(start.triangle);
    append_stretch(data_.indices, start.index, section.index_count, data.indices);
    for_each_attribute(data_, data, [&](const auto& from, auto& to) {
      append_stretch(from.indices, start.index, section.index_count, to.indices);
    });
    if (section.topology == Topology::triangles) {
      append_stretch(data_.smoothing_groups, start.triangle, section.index_count / 3, data.smoothing_groups);
    }
  }

  const std::vector<uint32_t> positions = renumber(data.indices);
  data.positions = values_at(data_.positions, positions);
  for_each_attribute(data_, data, [&](const auto& from, auto& to) {
    to.values = from.indices.empty() ? values_at(from.values, positions) : values_at(from.values, renumber(to.indices));
  });
  take_used_materials(data_.materials, data);
  unmark_lone_twins(data);
  return excerpt;
}

}  // namespace tessera
