// The corners that meet at a position are sorted into sets that share a normal, one position at a time.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"
#include "assets/mesh_normals.hpp"
#include "assets/weld.hpp"

namespace tessera {
namespace {

// The cosine of 29.9 degrees. Just short of 30, so that rounding cannot smooth some edges of a twelve-sided prism.
constexpr float kCreaseCosine = 0.8668967F;
// An edge has two faces, or a few if sheets meet there. The cap keeps a pile of faces from taking quadratic time.
constexpr size_t kFacesComparedAtEdge = 8;

// Who meets whom, once equal positions count as one vertex.
struct Adjacency {
  Buffer<uint32_t> vertex_of_corner;
  Buffer<uint32_t> corners;  // Grouped by vertex, and rising within each group.
  Buffer<uint32_t> starts;   // Of each vertex's group, and the end of the last.
  size_t vertex_count = 0;

  explicit Adjacency(const TriangleSurface& surface)
      : vertex_of_corner(surface.corners->size()), corners(surface.corners->size()) {
    Welder welder(surface.positions.size());
    Buffer<uint32_t> vertex_of_position(surface.positions.size());
    for (size_t i = 0; i < surface.positions.size(); ++i) vertex_of_position[i] = welder.add(surface.positions[i]);
    vertex_count = welder.size();

    starts = Buffer<uint32_t>(vertex_count + 1);
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      vertex_of_corner[corner] = vertex_of_position[(*surface.corners)[corner]];
      ++starts[vertex_of_corner[corner]];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (auto corner = static_cast<uint32_t>(corners.size()); corner-- > 0;) {
      corners[--starts[vertex_of_corner[corner]]] = corner;
    }
  }

  std::span<const uint32_t> corners_between(size_t first_vertex, size_t end_vertex) const {
    return {corners.data() + starts[first_vertex], corners.data() + starts[end_vertex]};
  }
};

// The faces around one vertex. It is reused from vertex to vertex for its memory.
class VertexFan {
 public:
  VertexFan(const TriangleSurface& surface, const Adjacency& adjacency, const Buffer<glm::vec3>& face_normals)
      : surface_(surface), adjacency_(adjacency), face_normals_(face_normals) {}

  // Appends the vertex's normals to `normals`, and points the `indices` of its corners at them.
  void shade(size_t vertex, std::vector<glm::vec3>& normals, std::vector<uint32_t>& indices) {
    corners_ = adjacency_.corners_between(vertex, vertex + 1);
    if (!surface_.smoothing_groups.empty()) {
      join_by_group();
    } else if (is_gentle()) {
      leaders_.assign(corners_.size(), 0);
    } else {
      join_across_edges();
    }

    sums_.assign(corners_.size(), glm::dvec3(0));
    for (uint32_t i = 0; i < corners_.size(); ++i) sums_[leader(i)] += surface_.area_normal(corners_[i] / 3);
    for (uint32_t i = 0; i < corners_.size(); ++i) {
      if (leaders_[i] == i) {
        indices[corners_[i]] = static_cast<uint32_t>(normals.size());
        normals.push_back(unit_or_zero(sums_[i]));
      } else {
        indices[corners_[i]] = indices[corners_[leaders_[i]]];
      }
    }
  }

 private:
  float cosine(uint32_t a, uint32_t b) const {
    return glm::dot(face_normals_[corners_[a] / 3], face_normals_[corners_[b] / 3]);
  }

  // At most vertices no two faces make a crease, and then it doesn't matter which of them share edges.
  bool is_gentle() const {
    constexpr size_t kLargestFanTried = 12;
    if (corners_.size() > kLargestFanTried) return false;
    std::array<glm::vec3, kLargestFanTried> faces;
    float least = 1;
    for (size_t i = 0; i < corners_.size(); ++i) {
      faces[i] = face_normals_[corners_[i] / 3];
      for (size_t j = 0; j < i; ++j) least = std::min(least, glm::dot(faces[i], faces[j]));
    }
    return least > kCreaseCosine;
  }

  // Union-find, in which a set's leader is its first member.
  uint32_t leader(uint32_t i) {
    while (leaders_[i] != i) i = leaders_[i] = leaders_[leaders_[i]];
    return i;
  }

  // Joins the members that were given equal keys, where `joins` agrees.
  template <typename Predicate>
  void join_equal_keys(Predicate joins) {
    leaders_.resize(corners_.size());
    std::iota(leaders_.begin(), leaders_.end(), 0);
    std::sort(keyed_.begin(), keyed_.end());
    for (size_t i = 1; i < keyed_.size(); ++i) {
      for (size_t back = 1; back <= std::min(i, kFacesComparedAtEdge); ++back) {
        if (keyed_[i - back] >> 32 != keyed_[i] >> 32) break;
        const auto a = static_cast<uint32_t>(keyed_[i]), b = static_cast<uint32_t>(keyed_[i - back]);
        if (!joins(a, b)) continue;
        const uint32_t first = leader(a), second = leader(b);
        leaders_[std::max(first, second)] = std::min(first, second);
      }
    }
    keyed_.clear();
  }

  void add_key(uint64_t key, uint32_t member) { keyed_.push_back(key << 32 | member); }

  void join_by_group() {
    for (uint32_t i = 0; i < corners_.size(); ++i) {
      const uint32_t group = surface_.smoothing_groups[corners_[i] / 3];
      if (group != 0) add_key(group, i);
    }
    join_equal_keys([](uint32_t, uint32_t) { return true; });
  }

  // An edge is known by the vertex at its far end.
  void join_across_edges() {
    for (uint32_t i = 0; i < corners_.size(); ++i) {
      const uint32_t k = corners_[i] % 3, first = corners_[i] - k;
      add_key(adjacency_.vertex_of_corner[first + (k + 1) % 3], i);
      add_key(adjacency_.vertex_of_corner[first + (k + 2) % 3], i);
    }
    join_equal_keys([&](uint32_t a, uint32_t b) { return cosine(a, b) > kCreaseCosine; });
  }

  const TriangleSurface& surface_;
  const Adjacency& adjacency_;
  const Buffer<glm::vec3>& face_normals_;
  std::span<const uint32_t> corners_;
  std::vector<uint32_t> leaders_;
  std::vector<uint64_t> keyed_;
  std::vector<glm::dvec3> sums_;
};

}  // namespace

CornerValues<glm::vec3> creased_normals(const TriangleSurface& surface, ThreadPool& pool) {
  const Adjacency adjacency(surface);
  Buffer<glm::vec3> face_normals(surface.smoothing_groups.empty() ? surface.primitive_count() : 0);
  pool.for_ranges(face_normals.size(), kMeshGrain, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) face_normals[face] = unit_or_zero(surface.area_normal(face));
  });

  // Each batch of vertices numbers its normals from 0, until it is known how many come before it.
  constexpr size_t kBatch = kMeshGrain / 4;
  std::vector<std::vector<glm::vec3>> batches((adjacency.vertex_count + kBatch - 1) / kBatch);
  std::vector<uint32_t> indices(surface.corners->size());
  pool.for_ranges(adjacency.vertex_count, kBatch, [&](size_t begin, size_t end) {
    VertexFan fan(surface, adjacency, face_normals);
    std::vector<glm::vec3> normals;
    for (size_t vertex = begin; vertex < end; ++vertex) fan.shade(vertex, normals, indices);
    batches[begin / kBatch] = std::move(normals);
  });

  std::vector<size_t> firsts = {0};
  for (const std::vector<glm::vec3>& batch : batches) firsts.push_back(firsts.back() + batch.size());
  check_mesh_limit(firsts.back(), "normals");
  std::vector<glm::vec3> values(firsts.back());
  pool.for_ranges(adjacency.vertex_count, kBatch, [&](size_t begin, size_t end) {
    const auto first = static_cast<uint32_t>(firsts[begin / kBatch]);
    std::copy(batches[begin / kBatch].begin(), batches[begin / kBatch].end(), values.data() + first);
    for (const uint32_t corner : adjacency.corners_between(begin, end)) indices[corner] += first;
  });
  return {std::move(values), std::make_shared<const std::vector<uint32_t>>(std::move(indices))};
}

}  // namespace tessera
