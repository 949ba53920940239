#include "assets/node_index.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "assets/mesh_check.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"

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

// Parts are drawn in the order of their materials, which stays.
void take_used_materials(const MeshData& from, MeshData& to) {
  std::vector<uint32_t> used;
  for (const MeshSection& section : to.sections) {
    if (section.material >= 0) used.push_back(static_cast<uint32_t>(section.material));
  }
  to.materials = values_at(from.materials, renumber(used));
  auto next = used.begin();
  for (MeshSection& section : to.sections) {
    if (section.material >= 0) section.material = static_cast<int>(*next++);
  }
}

}  // namespace

NodeIndex::NodeIndex(MeshData data, ThreadPool& pool) : data_(std::move(data)) {
  spell_out_sections(data_);
  check_mesh_data(data_, pool);
  nodes_ = NodeNames(std::exchange(data_.nodes, {}));
  nodes_by_name_.resize(nodes_.size());
  std::iota(nodes_by_name_.begin(), nodes_by_name_.end(), 0);
  std::ranges::sort(nodes_by_name_, [&](uint32_t a, uint32_t b) { return nodes_[a] < nodes_[b]; });

  sections_of_node_.resize(nodes_.size());
  SectionStart next{0, 0};
  for (const MeshSection& section : data_.sections) {
    if (section.node >= 0) sections_of_node_[section.node].push_back(static_cast<uint32_t>(starts_.size()));
    starts_.push_back(next);
    next.index += section.index_count;
    if (section.topology == Topology::triangles) next.triangle += section.index_count / 3;
  }
}

// Only the names that begin as the glob does are tried. Other characters than ASCII may be spelt in two ways.
std::vector<uint32_t> NodeIndex::matching_nodes(const std::string& glob) const {
  const auto is_special = [](char c) { return c == '*' || c == '?' || c == '[' || static_cast<uint8_t>(c) > 127; };
  const std::string prefix(glob.begin(), std::ranges::find_if(glob, is_special));
  std::vector<uint32_t> matches;
  auto node = std::ranges::partition_point(nodes_by_name_, [&](uint32_t other) { return nodes_[other] < prefix; });
  for (; node != nodes_by_name_.end() && nodes_[*node].starts_with(prefix); ++node) {
    if (glob_matches(glob, nodes_[*node])) {
      matches.push_back(*node);
    } else if (prefix == glob) {
      break;
    }
  }
  if (!matches.empty()) return matches;
  const NodeNames::List& names = nodes_;
  const std::string known = names.empty() ? "the model names no nodes" : "the model has " + quoted_list(names);
  throw Error("no node matches " + quoted(glob) + "; " + known + did_you_mean(glob, names));
}

MeshExcerpt NodeIndex::select(const std::string& glob) const {
  std::vector<uint32_t> sections;
  for (const uint32_t node : matching_nodes(glob)) {
    sections.insert(sections.end(), sections_of_node_[node].begin(), sections_of_node_[node].end());
  }
  std::ranges::sort(sections);

  MeshExcerpt excerpt{.nodes = nodes_};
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
  take_used_materials(data_, data);
  return excerpt;
}

}  // namespace tessera
