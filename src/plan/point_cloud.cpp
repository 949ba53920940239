#include "plan/point_cloud.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "assets/mesh_access.hpp"

namespace tessera {
namespace {

constexpr size_t kMostSampled = 32768, kProbes = 48, kNeighbors = 8;
constexpr float kSmallestSplat = 1.5F, kLargestSplat = 24;

/// Step `i` of `steps` through `count` things. Scanners write their points in rows, with which a fixed stride could
/// keep time, so each step is moved on by the golden ratio.
size_t even_choice(size_t i, size_t steps, size_t count) {
  const size_t first = i * count / steps, end = (i + 1) * count / steps;
  const double turns = static_cast<double>(i) * std::numbers::phi;
  return first + static_cast<size_t>((turns - std::floor(turns)) * static_cast<double>(end - first));
}

float quantile(std::vector<float>& values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// Tukey's fences, set around the middle 98% on each axis.
Box fence_around(const std::vector<glm::vec3>& points) {
  constexpr double kTail = 0.01;
  constexpr float kSlack = 0.2F;
  Box box;
  std::vector<float> values(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(points, values.begin(), [&](const glm::vec3& point) { return point[axis]; });
    box.low[axis] = quantile(values, kTail);
    box.high[axis] = quantile(values, 1 - kTail);
  }
  const glm::vec3 size = box.high - box.low;
  const float slack = kSlack * std::max({size.x, size.y, size.z});
  return {box.low - slack, box.high + slack};
}

/// On a surface with one point to each square of side s, the k nearest fill a disc of the area k s^2.
double spacing_of(const std::vector<glm::vec3>& points) {
  if (points.size() <= kNeighbors) return 0;
  const size_t probes = std::min(kProbes, points.size());
  std::vector<float> areas;
  for (size_t i = 0; i < probes; ++i) {
    const glm::vec3 probe = points[even_choice(i, probes, points.size())];
    std::array<float, kNeighbors + 1> nearest;  // A heap, with the probe itself among them.
    nearest.fill(std::numeric_limits<float>::infinity());
    for (const glm::vec3& point : points) {
      const float squared = glm::dot(point - probe, point - probe);
      if (squared >= nearest.front()) continue;
      std::ranges::pop_heap(nearest);
      nearest.back() = squared;
      std::ranges::push_heap(nearest);
    }
    areas.push_back(nearest.front());
  }
  return std::sqrt(quantile(areas, 0.7) * std::numbers::pi / kNeighbors);
}

}  // namespace

PointCloud::PointCloud(const Mesh& mesh, const MeshPart& part) {
  const size_t count = std::min<size_t>(part.primitive_count, kMostSampled);
  for (size_t i = 0; i < count; ++i) {
    const auto point = static_cast<uint32_t>(even_choice(i, count, part.primitive_count));
    sample_.push_back(corner_positions(mesh, part.first_primitive + point)[0]);
  }
  const Box fence = fence_around(sample_);
  std::erase_if(sample_, [&](const glm::vec3& point) { return glm::clamp(point, fence.low, fence.high) != point; });
  middle_ = widened(fence).center();
  spacing_ = spacing_of(sample_) * std::sqrt(static_cast<double>(count) / part.primitive_count);
}

float PointCloud::splat_size(const Affine& view_from_mesh, const Lens& lens) const {
  constexpr double kOverlap = 2;
  double size =
      kOverlap * spacing_ * lens.fx *
      std::max({glm::length(view_from_mesh[0]), glm::length(view_from_mesh[1]), glm::length(view_from_mesh[2])});
  if (lens.perspective) size /= glm::length(transform_point(view_from_mesh, middle_));
  if (spacing_ == 0) return 4 * kSmallestSplat;
  return size < kLargestSplat ? std::max(static_cast<float>(size), kSmallestSplat) : kLargestSplat;
}

double PointCloud::reach(const Affine& world_from_mesh, const glm::dvec3& direction) const {
  const glm::dvec3 along = direction * glm::dmat3(world_from_mesh);
  double most = -std::numeric_limits<double>::infinity();
  for (const glm::vec3& point : sample_) most = std::max(most, glm::dot(along, glm::dvec3(point)));
  return most + glm::dot(direction, world_from_mesh[3]);
}

}  // namespace tessera
