#include "assets/doubled_faces.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "assets/mesh_check.hpp"
#include "assets/twin_search.hpp"
#include "base/memory.hpp"

namespace tessera {
namespace {

// A model with more triangles is searched in full only if there is a twin around one of about this many.
constexpr size_t kFacesSampled = 4096;
// Each side leaves its smoothing group for one of its own. Together their normals would cancel, and one of them alone
// would bend those of its neighbours where two solids touch.
constexpr uint32_t kEarlierSide = 1U << 30, kLaterSide = 1U << 31;

class FaceList {
 public:
  FaceList(const MeshData& data, std::span<const CutPolygon> polygons) : data_(data), polygons_(polygons) {}

  std::vector<CutPolygon> all() const {
    std::vector<CutPolygon> faces;
    for_each([&](CutPolygon face, bool /*starts_section*/) { faces.push_back(face); });
    return faces;
  }

  // The faces that have two corners in common with the sample, and so its neighbours and whatever covers it.
  std::vector<CutPolygon> around_sample() const {
    const Buffer<bool> is_sampled = sampled_positions();
    std::vector<CutPolygon> faces;
    for_each([&](CutPolygon face, bool /*starts_section*/) {
      const uint32_t* const corners = &data_.indices[face.first_index];
      for (uint32_t i = 0; i < face.index_count; i += 3) {
        if (is_sampled[corners[i]] + is_sampled[corners[i + 1]] + is_sampled[corners[i + 2]] >= 2) {
          return faces.push_back(face);
        }
      }
    });
    return faces;
  }

 private:
  // Calls `visit(face, starts_section)`, with a triangle as a polygon of three indices.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    auto polygon = polygons_.begin();
    uint32_t start = 0;
    for (const MeshSection& section : data_.sections) {
      const uint32_t end = start + section.index_count;
      for (uint32_t at = start; section.topology == Topology::triangles && at < end;) {
        const bool is_polygon = polygon != polygons_.end() && polygon->first_index == at;
        const CutPolygon face = is_polygon ? *polygon++ : CutPolygon{at, 3};
        visit(face, at == start);
        at += face.index_count;
      }
      start = end;
    }
  }

  // True for a few others too. Now and then the sample takes a run of faces, to hold the whole of a flat patch.
  Buffer<bool> sampled_positions() const {
    constexpr int kFilterBits = 20;
    constexpr size_t kRun = 64, kRunEvery = 512;
    const auto slot_of = [](const glm::dvec3& position) { return position_hash(position) >> (64 - kFilterBits); };
    const size_t step = data_.indices.size() / kFacesSampled;
    std::vector<bool> filter(size_t{1} << kFilterBits);
    size_t next = 0, taken = 0;
    for_each([&](CutPolygon face, bool starts_section) {
      if (face.first_index < next && !starts_section) return;
      next = face.first_index + (taken++ % kRunEvery < kRun ? 0 : step + 1);
      for (const uint32_t index : std::span(&data_.indices[face.first_index], face.index_count)) {
        filter[slot_of(data_.positions[index])] = true;
      }
    });
    Buffer<bool> is_sampled(data_.positions.size());
    std::ranges::transform(data_.positions, is_sampled.begin(),
                           [&](const glm::dvec3& position) -> bool { return filter[slot_of(position)]; });
    return is_sampled;
  }

  const MeshData& data_;
  std::span<const CutPolygon> polygons_;
};

// Of the twin whose indices start at `first`. A triangle with a normal of zero will get computed ones.
Doubling doubling_of_twin(const MeshData& data, uint32_t first) {
  const Attribute<glm::vec3>& normals = data.normals;
  if (normals.values.empty()) return Doubling::twin;
  const auto position = [&](uint32_t corner) { return data.positions[data.indices[first + corner]]; };
  const glm::dvec3 front = glm::cross(position(1) - position(0), position(2) - position(0));
  const auto is_backward = [&](uint32_t normal) { return glm::dot(glm::dvec3(normals.values[normal]), front) < 0; };
  const std::span corners(&(normals.indices.empty() ? data.indices : normals.indices)[first], 3);
  return std::ranges::all_of(corners, is_backward) ? Doubling::twin_with_backward_normals : Doubling::twin;
}

bool can_sides_differ(const MeshData& data) {
  return !data.materials.empty() || !data.colors.values.empty() || !data.uvs.values.empty() ||
         !data.normals.values.empty() || !data.smoothing_groups.empty();
}

}  // namespace

void mark_doubled_faces(MeshData& data, std::span<const CutPolygon> polygons) {
  spell_out_sections(data);
  const auto is_triangles = [](const MeshSection& section) { return section.topology == Topology::triangles; };
  if (!can_sides_differ(data) || std::ranges::none_of(data.sections, is_triangles)) return;
  const FaceList faces(data, polygons);
  if (data.indices.size() / 3 > kFacesSampled && find_twins(data, faces.around_sample()).empty()) return;
  const std::vector<Twin> twins = find_twins(data, faces.all());
  if (twins.empty()) return;

  uint32_t at = 0, triangle = 0;
  for (const MeshSection& section : std::exchange(data.sections, {})) {
    if (!is_triangles(section)) {
      data.sections.push_back(section);
      at += section.index_count;
      continue;
    }
    for (uint32_t done = 0; done < section.index_count; done += 3, at += 3, ++triangle) {
      const Doubling doubling = twins[triangle] == Twin::none ? Doubling::none : doubling_of_twin(data, at);
      if (done == 0 || data.sections.back().doubling != doubling) {
        data.sections.push_back(section);
        data.sections.back().index_count = 0;
        data.sections.back().doubling = doubling;
      }
      data.sections.back().index_count += 3;
      if (twins[triangle] != Twin::none && !data.smoothing_groups.empty() && data.smoothing_groups[triangle] != 0) {
        data.smoothing_groups[triangle] |= twins[triangle] == Twin::later ? kLaterSide : kEarlierSide;
      }
    }
  }
}

void unmark_lone_twins(MeshData& data) {
  const auto is_marked = [](const MeshSection& section) { return section.doubling != Doubling::none; };
  if (std::ranges::none_of(data.sections, is_marked)) return;
  const std::vector<Twin> twins = find_twins(data, FaceList(data, {}).all());
  size_t end = 0;
  for (MeshSection& section : data.sections) {
    if (section.topology != Topology::triangles) continue;
    const size_t first = std::exchange(end, end + section.index_count / 3);
    bool is_paired = false;
    for (size_t i = first; i < std::min(end, twins.size()); ++i) is_paired |= twins[i] != Twin::none;
    if (is_paired || !is_marked(section)) continue;
    section.doubling = Doubling::none;
    for (size_t i = first; i < std::min(end, data.smoothing_groups.size()); ++i)
      data.smoothing_groups[i] &= ~(kEarlierSide | kLaterSide);
  }
}

}  // namespace tessera
