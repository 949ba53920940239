#include "loaders/triangulator.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

namespace tessera {
namespace {

// Steps allowed for each corner, which keeps the time linear whatever the polygon. Real polygons take under a tenth.
constexpr uint64_t kWorkPerCorner = 4096;
constexpr uint32_t kNoTicket = UINT32_MAX;

// On whole numbers this small `turn_of` is exact, so its answers about corners in a row cannot contradict each other.
void snap_to_grid(std::vector<glm::dvec2>& points) {
  constexpr int kGridBits = 25;
  const glm::dvec2 start = points[0];
  glm::dvec2 reach(0);
  for (const glm::dvec2& point : points) reach = glm::max(reach, glm::abs(point - start));
  for (int axis = 0; axis < 2; ++axis) {
    int exponent = 0;
    std::frexp(reach[axis], &exponent);
    for (glm::dvec2& point : points)
      point[axis] = std::round(std::ldexp(point[axis] - start[axis], kGridBits - exponent));
  }
}

}  // namespace

std::span<const uint32_t> Triangulator::cut(std::span<const uint32_t> polygon, std::span<const glm::dvec3> positions) {
  const auto count = static_cast<uint32_t>(polygon.size());
  triangles_.clear();
  ring_.resize(count);
  for (uint32_t i = 0; i < count; ++i) ring_[i] = {i == 0 ? count - 1 : i - 1, i + 1 == count ? 0 : i + 1, kNoTicket};
  first_ = 0;
  remaining_ = count;

  if (count > 3 && flatten(polygon, positions)) {
    bool convex = true;
    for (uint32_t i = 0; i < count && convex; ++i) convex = turn_at(i) > 0;
    if (!convex) clip_ears();
  }
  for (uint32_t corner = ring_[first_].next; ring_[corner].next != first_; corner = ring_[corner].next) {
    triangles_.push_back(first_);
    triangles_.push_back(corner);
    triangles_.push_back(ring_[corner].next);
  }
  return triangles_;
}

// Drops the axis that the polygon faces most, so that it runs counter-clockwise. False if it has no area.
bool Triangulator::flatten(std::span<const uint32_t> polygon, std::span<const glm::dvec3> positions) {
  const glm::dvec3& start = positions[polygon[0]];
  glm::dvec3 normal(0);
  for (size_t i = 2; i < polygon.size(); ++i) {
    normal += glm::cross(positions[polygon[i - 1]] - start, positions[polygon[i]] - start);
  }
  const glm::dvec3 size = glm::abs(normal);
  const int facing = size.x > size.y && size.x > size.z ? 0 : (size.y > size.z ? 1 : 2);
  int across = (facing + 1) % 3, up = (facing + 2) % 3;
  if (normal[facing] < 0) std::swap(across, up);
  points_.resize(polygon.size());
  for (size_t i = 0; i < polygon.size(); ++i) points_[i] = {positions[polygon[i]][across], positions[polygon[i]][up]};
  return size[facing] > 0;
}

PointTree::Triangle Triangulator::ear_at(uint32_t corner) const {
  return {points_[ring_[corner].previous], points_[corner], points_[ring_[corner].next]};
}

double Triangulator::turn_at(uint32_t corner) const {
  const auto [a, b, c] = ear_at(corner);
  return turn_of(a, b, c);
}

// A repeated corner or a spike has no area to get wrong. A corner on a straight edge stays, since a neighbouring face
// may end there. Other corners that lie on an ear's own, as at the slit to a hole, don't block it.
bool Triangulator::is_ear(uint32_t corner) {
  const PointTree::Triangle ear = ear_at(corner);
  const double turn = turn_at(corner);
  if (turn == 0) return glm::dot(ear[1] - ear[0], ear[2] - ear[1]) <= 0;
  return turn > 0 && !blockers_.holds_marked(ear, work_);
}

// If an ear holds any corner it holds one that is not convex, so only those can block.
void Triangulator::enqueue(uint32_t corner) {
  ++work_;
  blockers_.set_marked(corner, turn_at(corner) <= 0);
  ring_[corner].ticket = static_cast<uint32_t>(queue_.size());
  queue_.push_back(corner);
}

void Triangulator::clip(uint32_t corner) {
  const uint32_t previous = ring_[corner].previous, next = ring_[corner].next;
  triangles_.insert(triangles_.end(), {previous, corner, next});
  ring_[previous].next = next;
  ring_[next].previous = previous;
  ring_[corner].ticket = kNoTicket;
  blockers_.set_marked(corner, false);
  if (corner == first_) first_ = next;
  --remaining_;
  enqueue(previous);
  enqueue(next);
}

// Clipping changes only the two neighbours, which go to the back of the queue: that also keeps triangles small.
void Triangulator::clip_ears() {
  snap_to_grid(points_);
  blockers_.assign(points_);
  work_ = 0;
  while (remaining_ > 3) {
    const uint32_t before = remaining_;
    uint32_t convex = first_;
    queue_.clear();
    for (uint32_t i = 0, corner = first_; i < remaining_; ++i, corner = ring_[corner].next) enqueue(corner);
    for (uint32_t ticket = 0; ticket < queue_.size() && remaining_ > 3; ++ticket) {
      if (work_ > kWorkPerCorner * points_.size()) {
        gave_up_ = true;
        return;
      }
      const uint32_t corner = queue_[ticket];
      if (ring_[corner].ticket != ticket) continue;
      if (turn_at(corner) > 0) convex = corner;
      if (is_ear(corner)) clip(corner);
    }
    if (remaining_ == before) clip(convex);  // A polygon that crosses itself may have no ear.
  }
}

}  // namespace tessera
