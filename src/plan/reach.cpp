#include "plan/reach.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <span>
#include <utility>

#include "assets/mesh_access.hpp"
#include "assets/shared_shapes.hpp"
#include "plan/view.hpp"
#include "render/kernels.hpp"

namespace tessera {
namespace {

constexpr double kNoReach = -std::numeric_limits<double>::infinity();
constexpr uint32_t kReachMeshletsPerTask = 512;

/// Searches one part along one direction, and looks at vertices only where a box promises more than is known.
class ReachSearch {
 public:
  ReachSearch(const PreparedPart& drawn, const Affine& world_from_mesh, const glm::dvec3& direction)
      : mesh_(*drawn.mesh),
        part_(*drawn.part),
        along_(direction * glm::dmat3(world_from_mesh)),
        offset_(glm::dot(direction, world_from_mesh[3])) {}

  bool may_improve(double known) const { return reach(part_.bounds) > known; }

  uint32_t likeliest_meshlet() const {
    uint32_t likeliest = 0;
    for (uint32_t meshlet = 1; meshlet < part_.meshlet_count(); ++meshlet) {
      if (promise(meshlet) > promise(likeliest)) likeliest = meshlet;
    }
    return likeliest;
  }

  double improve(uint32_t meshlet, double known) const {
    if (promise(meshlet) <= known) return known;
    return mesh_.grid ? search_grid(meshlet, known) : search_packets(meshlet, known);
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

  double search_grid(uint32_t meshlet, double known) const {
    const double most = promise(meshlet);
    const PrimitiveRange primitives = meshlet_primitives(mesh_, part_, meshlet);
    for (uint32_t primitive = primitives.begin; primitive < primitives.end && known < most; ++primitive) {
      for (const glm::vec3& corner : corner_positions(mesh_, primitive)) known = std::max(known, reach(corner));
    }
    return known;
  }

  /// If a file's order is shuffled, every box promises much. So vectors of floats first rule out nearly all corners.
  double search_packets(uint32_t meshlet, double known) const {
    static const auto corners_beyond = kernels_for("").corners_beyond;
    const uint32_t first = meshlet * kPacketsPerMeshlet;
    const uint32_t count = std::min(part_.packet_count - first, kPacketsPerMeshlet);
    const auto lanes_of = [&](uint32_t packet) {
      return std::min(part_.primitive_count - packet * kPacketSize, kPacketSize);
    };
    PacketCorner room[3 * kPacketsPerMeshlet];
    for (uint32_t i = 0; mesh_.shared && i < count; ++i) {
      make_packet(*mesh_.shared, part_.first_primitive + (first + i) * kPacketSize, lanes_of(first + i), &room[3 * i]);
    }
    const uint32_t per_packet = mesh_.shared ? 3 : part_.stored_corners();
    const std::span<const PacketCorner> corners(mesh_.shared ? room : mesh_.packet(part_, first).first,
                                                count * per_packet);
    const double size = glm::dot(glm::abs(along_), glm::dvec3(glm::max(-part_.bounds.low, part_.bounds.high)));
    const double largest = std::max({std::abs(along_.x), std::abs(along_.y), std::abs(along_.z), 1e-200});
    const double limit = ((known - offset_) - (1e-6 * size + 1e-14 * std::abs(offset_))) / largest - 1e-36;
    for (const int index :
         SetBits(corners_beyond(corners, along_ / largest, static_cast<float>(std::clamp(limit, -3e38, 3e38))))) {
      const auto& rows = corners[index].position;
      const uint32_t lanes = lanes_of(first + index / per_packet);
      for (uint32_t lane = 0; lane < lanes; ++lane)
        known = std::max(known, reach(glm::vec3{rows[0][lane], rows[1][lane], rows[2][lane]}));
    }
    return known;
  }

  const Mesh& mesh_;
  const MeshPart& part_;
  glm::dvec3 along_;
  double offset_;
};

void keep_greater(std::span<const double> found, std::span<double> reach) {
  for (size_t i = 0; i < found.size(); ++i) reach[i] = std::max(reach[i], found[i]);
}

/// Each meshlet is searched in all directions while it is in the cache.
void extend_reach(const PreparedPart& drawn, const Affine& world_from_mesh, const std::vector<glm::dvec3>& directions,
                  std::vector<double>& reach, ThreadPool& threads) {
  const uint32_t count = drawn.part->meshlet_count();
  std::vector<std::pair<size_t, ReachSearch>> open;
  for (size_t i = 0; i < directions.size(); ++i) {
    const ReachSearch search(drawn, world_from_mesh, directions[i]);
    if (!search.may_improve(reach[i])) continue;
    reach[i] = search.improve(search.likeliest_meshlet(), reach[i]);
    if (count > 1) open.emplace_back(i, search);
  }
  if (open.empty()) return;
  std::vector<std::vector<double>> by_task((count - 1) / kReachMeshletsPerTask + 1, reach);
  threads.for_ranges(count, kReachMeshletsPerTask, [&](size_t begin, size_t end) {
    std::vector<double>& found = by_task[begin / kReachMeshletsPerTask];
    for (auto meshlet = static_cast<uint32_t>(begin); meshlet < end; ++meshlet) {
      for (const auto& [i, search] : open) found[i] = search.improve(meshlet, found[i]);
    }
  });
  for (const std::vector<double>& found : by_task) keep_greater(found, reach);
}

std::vector<double> reach_in_one_task(const PreparedScene& prepared, std::span<const uint32_t> parts,
                                      const std::vector<glm::dvec3>& directions, ThreadPool& threads) {
  std::vector<double> reach(directions.size(), kNoReach);
  for (const uint32_t index : parts) {
    const PreparedPart& drawn = prepared.part(index);
    extend_reach(drawn, around_eye(glm::dvec3(0), prepared.pose(drawn.id), *drawn.mesh), directions, reach, threads);
  }
  return reach;
}

}  // namespace

Reach reach_of(const PreparedScene& prepared, std::vector<uint32_t> parts, ThreadPool& threads) {
  return [&prepared, &threads, parts = std::move(parts)](const std::vector<glm::dvec3>& directions) {
    std::vector<std::vector<double>> by_task(parts.size() / kPlanGrain + 1);
    threads.for_ranges(parts.size(), kPlanGrain, [&](size_t begin, size_t end) {
      by_task[begin / kPlanGrain] =
          reach_in_one_task(prepared, std::span(parts).subspan(begin, end - begin), directions, threads);
    });
    std::vector<double> reach(directions.size(), kNoReach);
    for (const std::vector<double>& found : by_task) keep_greater(found, reach);
    return reach;
  };
}

Reach reach_without_strays(const PreparedScene& prepared, std::vector<uint32_t> parts, ThreadPool& threads) {
  if (!prepared.scene().image.splats) return reach_of(prepared, std::move(parts), threads);
  const auto is_cloud = [&prepared](uint32_t index) { return prepared.cloud(*prepared.part(index).part) != nullptr; };
  std::vector<uint32_t> clouds;
  std::ranges::copy_if(parts, std::back_inserter(clouds), is_cloud);
  std::erase_if(parts, is_cloud);
  return [&prepared, clouds,
          others = reach_of(prepared, std::move(parts), threads)](const std::vector<glm::dvec3>& directions) {
    std::vector<double> reach = others(directions);
    for (const uint32_t index : clouds) {
      const PreparedPart& drawn = prepared.part(index);
      const Affine placed = around_eye(glm::dvec3(0), prepared.pose(drawn.id), *drawn.mesh);
      for (size_t i = 0; i < reach.size(); ++i)
        reach[i] = std::max(reach[i], prepared.cloud(*drawn.part)->reach(placed, directions[i]));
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
