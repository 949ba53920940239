#include "loaders/point_tree.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

namespace tessera {
namespace {

// By separating axes: the box's two, and the triangle's three.
bool triangle_meets_box(const PointTree::Triangle& triangle, const glm::dvec2& low, const glm::dvec2& high) {
  const glm::dvec2 least = glm::min(triangle[0], glm::min(triangle[1], triangle[2]));
  const glm::dvec2 most = glm::max(triangle[0], glm::max(triangle[1], triangle[2]));
  if (most.x < low.x || most.y < low.y || least.x > high.x || least.y > high.y) return false;
  for (size_t i = 0; i < 3; ++i) {
    const glm::dvec2 &from = triangle[i], &to = triangle[(i + 1) % 3];
    const glm::dvec2 innermost(to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y);
    if (turn_of(from, to, innermost) < 0) return false;
  }
  return true;
}

}  // namespace

void PointTree::assign(std::span<const glm::dvec2> points) {
  nodes_.clear();
  for (uint32_t i = 0; i < points.size(); ++i) nodes_.push_back({points[i], points[i], points[i], i, 0, false});
  node_of_point_.resize(points.size());
  build(0, nodes_.size());
}

void PointTree::build(size_t begin, size_t end) {
  if (begin == end) return;
  glm::dvec2 low = nodes_[begin].position, high = low;
  for (size_t i = begin; i < end; ++i) {
    low = glm::min(low, nodes_[i].position);
    high = glm::max(high, nodes_[i].position);
  }
  const int axis = high.x - low.x >= high.y - low.y ? 0 : 1;
  const size_t middle = (begin + end) / 2;
  std::nth_element(nodes_.data() + begin, nodes_.data() + middle, nodes_.data() + end,
                   [axis](const Node& a, const Node& b) {
                     return std::pair(a.position[axis], a.point) < std::pair(b.position[axis], b.point);
                   });
  nodes_[middle].low = low;
  nodes_[middle].high = high;
  node_of_point_[nodes_[middle].point] = static_cast<uint32_t>(middle);
  build(begin, middle);
  build(middle + 1, end);
}

void PointTree::set_marked(uint32_t point, bool marked) {
  const size_t target = node_of_point_[point];
  if (std::exchange(nodes_[target].marked, marked) == marked) return;
  for (size_t begin = 0, end = nodes_.size(); begin < end;) {
    const size_t middle = (begin + end) / 2;
    uint32_t& count = nodes_[middle].marked_below;
    count = marked ? count + 1 : count - 1;
    if (target <= middle) end = middle;
    if (target >= middle) begin = middle + 1;
  }
}

bool PointTree::search(size_t begin, size_t end, const Triangle& triangle, uint64_t& work) const {
  if (begin == end) return false;
  ++work;
  const size_t middle = (begin + end) / 2;
  const Node& node = nodes_[middle];
  if (node.marked_below == 0 || !triangle_meets_box(triangle, node.low, node.high)) return false;
  if (node.marked && std::find(triangle.begin(), triangle.end(), node.position) == triangle.end() &&
      triangle_meets_box(triangle, node.position, node.position)) {
    return true;
  }
  return search(begin, middle, triangle, work) || search(middle + 1, end, triangle, work);
}

}  // namespace tessera
