// A face is known by its signature: the sum over its edges of a hash that changes sign when an edge is reversed. The
// diagonals of a polygon cancel, so however two twins were cut into triangles, their signatures are opposite.
#include "loaders/doubled_faces.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "assets/mesh_check.hpp"
#include "base/memory.hpp"

namespace tessera {
namespace {

// A model with more triangles is searched in full only if one of about this many has a twin.
constexpr size_t kFacesSampled = 4096;

uint64_t scrambled(uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15; }

uint64_t position_hash(const glm::dvec3& position) {
  const auto bits = [&](int axis) { return std::bit_cast<uint64_t>(position[axis] + 0.0); };  // Turns -0 into 0.
  return scrambled(scrambled(scrambled(bits(0) + 1) + bits(1)) + bits(2));
}

// A hash table with open addressing. It never holds 0, the signature of a face with no area.
class SignatureSet {
 public:
  explicit SignatureSet(size_t most) : slots_(std::bit_ceil(2 * most + 2)) {}

  void add(uint64_t signature) { slot_of(signature) = signature; }
  bool has_twin_of(uint64_t signature) { return slot_of(0 - signature) != 0; }

 private:
  uint64_t& slot_of(uint64_t signature) {
    for (size_t at = scrambled(signature) >> 32;; ++at) {
      uint64_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || slot == signature) return slot;
    }
  }

  Buffer<uint64_t> slots_;
};

class FaceList {
 public:
  FaceList(const MeshData& data, std::span<const CutPolygon> polygons) : data_(data), polygons_(polygons) {}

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

  uint64_t signature(CutPolygon face) const {
    const auto edge = [](uint64_t from, uint64_t to) { return scrambled(from) * to - scrambled(to) * from; };
    uint64_t sum = 0;
    for (uint32_t at = face.first_index; at < face.first_index + face.index_count; at += 3) {
      const uint64_t a = corner_hash(at), b = corner_hash(at + 1), c = corner_hash(at + 2);
      sum += edge(a, b) + edge(b, c) + edge(c, a);
    }
    return sum;
  }

  // Nearly all faces are ruled out by a corner that no sampled face has, without a look at their positions.
  bool has_twin_in_sample() const {
    constexpr int kFilterBits = 18;
    const size_t step = data_.indices.size() / kFacesSampled;
    SignatureSet sample(kFacesSampled + 2 + data_.sections.size());
    std::vector<bool> filter(size_t{1} << kFilterBits);
    size_t next = 0;
    for_each([&](CutPolygon face, bool starts_section) {
      if (face.first_index < next && !starts_section) return;
      next = face.first_index + step + 1;
      sample.add(signature(face));
      for (uint32_t i = 0; i < face.index_count; ++i)
        filter[corner_hash(face.first_index + i) >> (64 - kFilterBits)] = true;
    });
    Buffer<bool> may_be_sampled(data_.positions.size());
    std::ranges::transform(data_.positions, may_be_sampled.begin(), [&](const glm::dvec3& position) -> bool {
      return filter[position_hash(position) >> (64 - kFilterBits)];
    });
    bool found = false;
    for_each([&](CutPolygon face, bool /*starts_section*/) {
      const uint32_t* const corners = &data_.indices[face.first_index];
      found =
          found || (may_be_sampled[corners[0]] && may_be_sampled[corners[1]] && sample.has_twin_of(signature(face)));
    });
    return found;
  }

 private:
  uint64_t corner_hash(uint32_t corner) const { return position_hash(data_.positions[data_.indices[corner]]); }

  const MeshData& data_;
  std::span<const CutPolygon> polygons_;
};

enum class Twin : uint8_t { none, earlier, later };

// Which of two twins each triangle belongs to, if any. Empty if there are no twins.
std::vector<Twin> find_twins(const FaceList& faces, size_t most_faces) {
  if (most_faces > kFacesSampled && !faces.has_twin_in_sample()) return {};
  SignatureSet seen(most_faces);
  std::vector<Twin> twins;
  faces.for_each([&](CutPolygon face, bool /*starts_section*/) {
    const uint64_t signature = faces.signature(face);
    twins.insert(twins.end(), face.index_count / 3, seen.has_twin_of(signature) ? Twin::later : Twin::none);
    seen.add(signature);
  });
  if (std::ranges::find(twins, Twin::later) == twins.end()) return {};
  Twin* next = twins.data();
  faces.for_each([&](CutPolygon face, bool /*starts_section*/) {
    const bool is_earlier = *next == Twin::none && seen.has_twin_of(faces.signature(face));
    next = std::fill_n(next, face.index_count / 3, is_earlier ? Twin::earlier : *next);
  });
  return twins;
}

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
  constexpr uint32_t kOtherSide = 1U << 31;  // Of a smoothing group: the normals of the two sides would cancel.
  spell_out_sections(data);
  const auto is_triangles = [](const MeshSection& section) { return section.topology == Topology::triangles; };
  if (!can_sides_differ(data) || std::ranges::none_of(data.sections, is_triangles)) return;
  const std::vector<Twin> twins = find_twins({data, polygons}, data.indices.size() / 3);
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
      if (twins[triangle] == Twin::later && !data.smoothing_groups.empty() && data.smoothing_groups[triangle] != 0) {
        data.smoothing_groups[triangle] |= kOtherSide;
      }
    }
  }
}

}  // namespace tessera
