// The corners that meet at a position are sorted into sets that share a normal, one position at a time.
#include <algorithm>
#include <numeric>
#include <utility>

#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"
#include "assets/mesh_normals.hpp"
#include "assets/weld.hpp"
#include "base/huge_vector.hpp"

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
    std::ranges::transform(*surface.corners, vertex_of_corner.begin(),
                           [&](uint32_t position) { return vertex_of_position[position]; });
    group_corners();
  }

  // A counting sort. If the faces are in no order, each step misses the cache unless it is fetched ahead.
  void group_corners() {
    constexpr size_t kAhead = 3 * kPrefetchDistance;
    const size_t count = corners.size();
    for (size_t corner = 0; corner < count; ++corner) {
      if (corner + kAhead < count) __builtin_prefetch(&starts[vertex_of_corner[corner + kAhead]], 1);
      ++starts[vertex_of_corner[corner]];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (size_t corner = count; corner-- > 0;) {
      if (corner >= 2 * kAhead) {
        __builtin_prefetch(&starts[vertex_of_corner[corner - 2 * kAhead]], 1);
        __builtin_prefetch(&corners[starts[vertex_of_corner[corner - kAhead]] - 1], 1);
      }
      corners[--starts[vertex_of_corner[corner]]] = static_cast<uint32_t>(corner);
    }
  }

  std::span<const uint32_t> corners_at(size_t vertex) const {
    return {corners.data() + starts[vertex], corners.data() + starts[vertex + 1]};
  }
};

// The faces around one vertex. It is reused from vertex to vertex for its memory. A file may list its faces in any
// order, and whatever is kept by face or by corner is then a cache miss, so it works face normals out afresh.
class VertexFan {
 public:
  VertexFan(const TriangleSurface& surface, const Adjacency& adjacency) : surface_(surface), adjacency_(adjacency) {}

  // Appends the vertex's normals to `normals`, and sets the `ranks` of its corners to which of those they have. The
  // ranks start as 0, which most keep.
  void shade(size_t vertex, std::vector<glm::vec3>& normals, std::vector<uint32_t>& ranks) {
    corners_ = adjacency_.corners_at(vertex);
    measure_faces();
    if (!surface_.smoothing_groups.empty()) {
      join_by_group();
    } else if (is_gentle()) {
      leaders_.assign(corners_.size(), 0);
    } else {
      join_across_edges();
    }

    sums_.assign(corners_.size(), glm::dvec3(0));
    for (uint32_t i = 0; i < corners_.size(); ++i) sums_[leader(i)] += area_normals_[i];
    for (uint32_t i = 0, rank = 0; i < corners_.size(); ++i) {
      const bool leads = leaders_[i] == i;
      if (leaders_[i] != 0) ranks[corners_[i]] = leads ? ++rank : ranks[corners_[leaders_[i]]];
      if (leads) normals.push_back(unit_or_zero(sums_[i]));
    }
  }

 private:
  void measure_faces() {
    const size_t count = corners_.size();
    const auto after = static_cast<size_t>(adjacency_.corners.end() - corners_.data());
    if (area_normals_.size() < count) {
      area_normals_.resize(count);
      face_normals_.resize(count);
    }
    for (size_t i = 0; i < count; ++i) {
      const uint32_t ahead = corners_.data()[std::min(i + 2 * kPrefetchDistance, after - 1)];
      __builtin_prefetch(&(*surface_.corners)[ahead - ahead % 3]);
      __builtin_prefetch(&(*surface_.corners)[ahead - ahead % 3 + 2]);
      area_normals_[i] = surface_.area_normal(corners_[i] / 3);
    }
    if (!surface_.smoothing_groups.empty()) return;
    for (size_t i = 0; i < count; ++i) face_normals_[i] = unit_or_zero(area_normals_[i]);
  }

  float cosine(size_t a, size_t b) const { return glm::dot(face_normals_[a], face_normals_[b]); }

  // At most vertices no two faces make a crease, and then it doesn't matter which of them share edges.
  bool is_gentle() const {
    constexpr size_t kLargestFanTried = 12;
    if (corners_.size() > kLargestFanTried) return false;
    float least = 1;
    for (size_t i = 0; i < corners_.size(); ++i) {
      for (size_t j = 0; j < i; ++j) least = std::min(least, cosine(i, j));
    }
    return least > kCreaseCosine;
  }

  // Union-find, in which a set's leader is its first member.
  uint32_t leader(uint32_t i) {
    while (leaders_[i] != i) i = leaders_[i] = leaders_[leaders_[i]];
    return i;
  }

  // Joins the members that were given equal labels, where `joins` agrees.
  template <typename Predicate>
  void join_equal_labels(Predicate joins) {
    leaders_.resize(corners_.size());
    std::iota(leaders_.begin(), leaders_.end(), 0);
    std::sort(labelled_.begin(), labelled_.end());
    for (size_t i = 1; i < labelled_.size(); ++i) {
      for (size_t back = 1; back <= std::min(i, kFacesComparedAtEdge); ++back) {
        if (labelled_[i - back] >> 32 != labelled_[i] >> 32) break;
        const auto a = static_cast<uint32_t>(labelled_[i]), b = static_cast<uint32_t>(labelled_[i - back]);
        if (!joins(a, b)) continue;
        const uint32_t first = leader(a), second = leader(b);
        leaders_[std::max(first, second)] = std::min(first, second);
      }
    }
    labelled_.clear();
  }

  void add_label(uint64_t label, uint32_t member) { labelled_.push_back(label << 32 | member); }

  void join_by_group() {
    for (uint32_t i = 0; i < corners_.size(); ++i) {
      const uint32_t group = surface_.smoothing_groups[corners_[i] / 3];
      if (group != 0) add_label(group, i);
    }
    join_equal_labels([](uint32_t, uint32_t) { return true; });
  }

  // An edge is known by the vertex at its far end.
  void join_across_edges() {
    for (uint32_t i = 0; i < corners_.size(); ++i) {
      const uint32_t k = corners_[i] % 3, first = corners_[i] - k;
      add_label(adjacency_.vertex_of_corner[first + (k + 1) % 3], i);
      add_label(adjacency_.vertex_of_corner[first + (k + 2) % 3], i);
    }
    join_equal_labels([&](uint32_t a, uint32_t b) { return cosine(a, b) > kCreaseCosine; });
  }

  const TriangleSurface& surface_;
  const Adjacency& adjacency_;
  std::span<const uint32_t> corners_;
  std::vector<glm::dvec3> area_normals_;
  std::vector<glm::vec3> face_normals_;
  std::vector<uint32_t> leaders_;
  std::vector<uint64_t> labelled_;
  std::vector<glm::dvec3> sums_;
};

}  // namespace

CornerValues<glm::vec3> creased_normals(const TriangleSurface& surface, ThreadPool& pool) {
  const Adjacency adjacency(surface);
  // Each batch of vertices numbers its normals from 0, until it is known how many come before it.
  constexpr size_t kBatch = kMeshGrain / 4;
  std::vector<std::vector<glm::vec3>> batches((adjacency.vertex_count + kBatch - 1) / kBatch);
  Buffer<uint32_t> first_of_vertex(adjacency.vertex_count);
  std::vector<uint32_t> indices;
  reserve_on_huge_pages(indices, surface.corners->size());
  indices.resize(surface.corners->size());
  pool.for_ranges(adjacency.vertex_count, kBatch, [&](size_t begin, size_t end) {
    VertexFan fan(surface, adjacency);
    std::vector<glm::vec3> normals;
    for (size_t vertex = begin; vertex < end; ++vertex) {
      first_of_vertex[vertex] = static_cast<uint32_t>(normals.size());
      fan.shade(vertex, normals, indices);
    }
    batches[begin / kBatch] = std::move(normals);
  });

  std::vector<size_t> firsts = {0};
  for (const std::vector<glm::vec3>& batch : batches) firsts.push_back(firsts.back() + batch.size());
  check_mesh_limit(firsts.back(), "normals");
  std::vector<glm::vec3> values;
  reserve_on_huge_pages(values, firsts.back());
  for (const std::vector<glm::vec3>& batch : batches) values.insert(values.end(), batch.begin(), batch.end());
  pool.for_ranges(indices.size(), 8 * kMeshGrain, [&](size_t begin, size_t end) {
    for (size_t corner = begin; corner < end; ++corner) {
      const uint32_t vertex = adjacency.vertex_of_corner[corner];
      indices[corner] += static_cast<uint32_t>(firsts[vertex / kBatch]) + first_of_vertex[vertex];
    }
  });
  return {std::move(values), std::make_shared<const std::vector<uint32_t>>(std::move(indices))};
}

}  // namespace tessera
