#include "plan/reach.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "assets/mesh_access.hpp"
#include "plan/view.hpp"

namespace tessera {
namespace {

constexpr double kNoReach = -std::numeric_limits<double>::infinity();
constexpr uint32_t kReachMeshletsPerTask = 512;

/// Searches one part along one direction, and looks at vertices only where a box promises more than is known.
class ReachSearch {
 public:
  ReachSearch(const StagedPart& staged, const Affine& world_from_mesh, const glm::dvec3& direction)
      : mesh_(*staged.mesh),
        part_(*staged.part),
        along_(direction * glm::dmat3(world_from_mesh)),
        offset_(glm::dot(direction, world_from_mesh[3])) {}

  double improve(double known, ThreadPool& threads) const {
    if (reach(part_.bounds) <= known) return known;
    const uint32_t count = part_.meshlet_count();
    uint32_t likeliest = 0;
    for (uint32_t meshlet = 1; meshlet < count; ++meshlet) {
      if (promise(meshlet) > promise(likeliest)) likeliest = meshlet;
    }
    known = search({likeliest, likeliest + 1}, known);
    if (count <= kReachMeshletsPerTask) return count == 1 ? known : search({0, count}, known);

    std::vector<double> found(count / kReachMeshletsPerTask + 1, known);
    threads.for_ranges(count, kReachMeshletsPerTask, [&](size_t begin, size_t end) {
      found[begin / kReachMeshletsPerTask] = search({static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}, known);
    });
    return *std::max_element(found.begin(), found.end());
  }

 private:
  /// Rounding is monotonic and both of these add in one order, so no point inside a box reaches past it.
  double reach(const glm::vec3& point) const {
    return along_.x * point.x + along_.y * point.y + along_.z * point.z + offset_;
  }
  double reach(const Box& box) const {
    return reach(box.corner((along_.x > 0 ? 1 : 0) | (along_.y > 0 ? 2 : 0) | (along_.z > 0 ? 4 : 0)));
  }

  double promise(uint32_t meshlet) const { return reach(mesh_.meshlet_bounds[part_.first_meshlet + meshlet]); }

  double search(IndexRange meshlets, double known) const {
    for (uint32_t meshlet = meshlets.begin; meshlet < meshlets.end; ++meshlet) {
      const double most = promise(meshlet);
      if (most <= known) continue;
      const PrimitiveRange primitives = meshlet_primitives(mesh_, part_, meshlet);
      for (uint32_t primitive = primitives.begin; primitive < primitives.end && known < most; ++primitive) {
        for (const glm::vec3& corner : corner_positions(mesh_, primitive)) known = std::max(known, reach(corner));
      }
    }
    return known;
  }

  const Mesh& mesh_;
  const MeshPart& part_;
  glm::dvec3 along_;
  double offset_;
};

std::vector<double> reach_in_one_task(const Stage& stage, std::span<const uint32_t> parts,
                                      const std::vector<glm::dvec3>& directions, ThreadPool& threads) {
  std::vector<double> reach(directions.size(), kNoReach);
  for (const uint32_t index : parts) {
    const StagedPart& staged = stage.part(index);
    const Affine world_from_mesh = around_eye(glm::dvec3(0), stage.pose(staged.id), *staged.mesh);
    for (size_t i = 0; i < directions.size(); ++i) {
      reach[i] = ReachSearch(staged, world_from_mesh, directions[i]).improve(reach[i], threads);
    }
  }
  return reach;
}

}  // namespace

Reach reach_of(const Stage& stage, std::vector<uint32_t> parts, ThreadPool& threads) {
  return [&stage, &threads, parts = std::move(parts)](const std::vector<glm::dvec3>& directions) {
    std::vector<std::vector<double>> by_task(parts.size() / kPlanGrain + 1);
    threads.for_ranges(parts.size(), kPlanGrain, [&](size_t begin, size_t end) {
      by_task[begin / kPlanGrain] =
          reach_in_one_task(stage, std::span(parts).subspan(begin, end - begin), directions, threads);
    });
    std::vector<double> reach(directions.size(), kNoReach);
    for (const std::vector<double>& found : by_task) {
      for (size_t i = 0; i < found.size(); ++i) reach[i] = std::max(reach[i], found[i]);
    }
    return reach;
  };
}

DoubleBox bounds_of(const Reach& reach) {
  const std::vector<double> r = reach({{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  if (r[0] == kNoReach) return {};
  // Subtracting from zero, unlike negating, gives no -0.
  return {0.0 - glm::dvec3(r[0], r[1], r[2]), {r[3], r[4], r[5]}};
}

}  // namespace tessera
