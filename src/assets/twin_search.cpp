// A piece of surface is known by its signature: the sum over its edges of a hash that changes sign when an edge is
// reversed. Inner edges cancel, so however two twins were cut into triangles, their signatures are opposite.
#include "assets/twin_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "base/memory.hpp"

namespace tessera {
namespace {

// Cosines of the angle between normals. Without these limits, any two halves of a closed solid would be twins.
constexpr float kMostBendOfQuad = 0.9F, kMostBendOfPatch = 0.9999F;

uint64_t scrambled(uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15; }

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

std::vector<Twin> twins_among(std::span<const uint64_t> signatures) {
  SignatureSet seen(signatures.size());
  std::vector<Twin> twins(signatures.size());
  for (size_t i = 0; i < twins.size(); ++i) {
    if (seen.has_twin_of(signatures[i])) twins[i] = Twin::later;
    seen.add(signatures[i]);
  }
  if (std::ranges::find(twins, Twin::later) == twins.end()) return twins;
  for (size_t i = 0; i < twins.size(); ++i) {
    if (twins[i] == Twin::none && seen.has_twin_of(signatures[i])) twins[i] = Twin::earlier;
  }
  return twins;
}

// Tries the faces as they are written, then single triangles, pairs of neighbours and flat patches. Each step looks
// only at the triangles that have no twin yet.
class TwinSearch {
 public:
  TwinSearch(const MeshData& data, std::span<const CutPolygon> faces) {
    for (const CutPolygon face : faces) {
      groups_.insert(groups_.end(), face.index_count / 3, static_cast<uint32_t>(groups_.size()));
    }
    edges_.reserve(3 * groups_.size());
    normals_.reserve(groups_.size());
    for (const CutPolygon face : faces) {
      for (uint32_t at = face.first_index; at < face.first_index + face.index_count; at += 3) {
        const uint32_t* const corners = &data.indices[at];
        add_triangle(data.positions[corners[0]], data.positions[corners[1]], data.positions[corners[2]]);
      }
    }
    twins_.resize(groups_.size());
    has_polygons_ = faces.size() < groups_.size();
  }

  std::vector<Twin> run() && {
    match_groups();
    std::iota(groups_.begin(), groups_.end(), 0);
    if (has_polygons_) match_groups();
    if (const std::vector<Pair> pairs = neighbours(); !pairs.empty()) {
      match_pairs(pairs);
      group_flat_patches(pairs);
      match_groups();
    }
    if (std::ranges::find(twins_, Twin::later) == twins_.end()) return {};
    return std::move(twins_);
  }

 private:
  using Pair = std::array<uint32_t, 2>;

  void add_triangle(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    const auto edge = [](uint64_t from, uint64_t to) { return scrambled(from) * to - scrambled(to) * from; };
    const std::array hashes = {position_hash(a), position_hash(b), position_hash(c)};
    for (size_t i = 0; i < 3; ++i) edges_.push_back(edge(hashes[i], hashes[(i + 1) % 3]));
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const double length = glm::length(normal);
    normals_.emplace_back(length > 0 ? normal * (1 / length) : glm::dvec3(0));
  }

  uint64_t signature(size_t triangle) const {
    return edges_[3 * triangle] + edges_[3 * triangle + 1] + edges_[3 * triangle + 2];
  }
  bool is_single(size_t triangle) const { return twins_[triangle] == Twin::none; }
  float cosine(size_t a, size_t b) const { return glm::dot(normals_[a], normals_[b]); }

  void match_groups() {
    std::vector<uint64_t> signatures(groups_.size());
    for (size_t i = 0; i < groups_.size(); ++i) signatures[groups_[i]] += is_single(i) ? signature(i) : 0;
    const std::vector<Twin> found = twins_among(signatures);
    for (size_t i = 0; i < groups_.size(); ++i) {
      if (is_single(i)) twins_[i] = found[groups_[i]];
    }
  }

  void match_pairs(std::span<const Pair> pairs) {
    std::vector<uint64_t> signatures;
    signatures.reserve(pairs.size());
    for (const auto& [a, b] : pairs) signatures.push_back(signature(a) + signature(b));
    const std::vector<Twin> found = twins_among(signatures);
    for (size_t i = 0; i < pairs.size(); ++i) {
      for (const uint32_t triangle : pairs[i]) {
        if (is_single(triangle)) twins_[triangle] = found[i];
      }
    }
  }

  // The triangles that share an edge and could be one quad. None if the surface nowhere folds back, as twins do.
  std::vector<Pair> neighbours() const {
    constexpr int kMostSteps = 16;  // Any number of triangles may share an edge.
    // Each bucket is a chain of edges, numbered from 1. An edge and its reverse have the same bucket.
    std::vector<uint32_t> last(std::bit_ceil(edges_.size() + 1)), before(edges_.size());
    std::vector<Pair> pairs;
    bool folds = false;
    for (uint32_t edge = 0; edge < edges_.size(); ++edge) {
      if (!is_single(edge / 3)) continue;
      const uint64_t reverse = 0 - edges_[edge];
      uint32_t link = std::exchange(last[std::min(edges_[edge], reverse) >> 32 & (last.size() - 1)], edge + 1);
      before[edge] = link;
      for (int step = 0; link != 0 && step < kMostSteps; ++step, link = before[link - 1]) {
        if (edges_[link - 1] != reverse) continue;
        const Pair pair = {(link - 1) / 3, edge / 3};
        const float bend = cosine(pair[0], pair[1]);
        if (bend > kMostBendOfQuad) pairs.push_back(pair);
        folds |= bend < -kMostBendOfQuad;
      }
    }
    if (!folds) pairs.clear();
    return pairs;
  }

  // Union-find. The patches' first triangles are compared, since small bends between neighbours can add up.
  void group_flat_patches(std::span<const Pair> pairs) {
    const auto first_of = [&](uint32_t triangle) {
      while (groups_[triangle] != triangle) triangle = groups_[triangle] = groups_[groups_[triangle]];
      return triangle;
    };
    for (const auto& [a, b] : pairs) {
      const uint32_t one = first_of(a), other = first_of(b);
      if (is_single(a) && is_single(b) && cosine(one, other) > kMostBendOfPatch) {
        groups_[std::max(one, other)] = std::min(one, other);
      }
    }
    for (uint32_t& group : groups_) group = groups_[group];
  }

  std::vector<uint64_t> edges_;  // Three hashes a triangle.
  std::vector<glm::vec3> normals_;
  std::vector<uint32_t> groups_;  // For each triangle, the first of those that it is matched together with.
  std::vector<Twin> twins_;
  bool has_polygons_ = false;
};

}  // namespace

uint64_t position_hash(const glm::dvec3& position) {
  const auto bits = [&](int axis) { return std::bit_cast<uint64_t>(position[axis] + 0.0); };  // Turns -0 into 0.
  return scrambled(scrambled(scrambled(bits(0) + 1) + bits(1)) + bits(2));
}

std::vector<Twin> find_twins(const MeshData& data, std::span<const CutPolygon> faces) {
  return TwinSearch(data, faces).run();
}

}  // namespace tessera
