#include "query/draw_tree.hpp"

#include <algorithm>
#include <limits>

#include "plan/affine.hpp"

namespace tessera {
namespace {

constexpr uint32_t kMostItemsInLeaf = 8;
/// Boxes grow by this share of their coordinates, which is far more than floats round them by.
constexpr double kBoxSlack = 1e-5;

DoubleBox box_in_view(const Draw& draw, const Lens& lens) {
  const Affine view_from_mesh(draw.geometry.view_from_mesh);
  const DoubleBox bounds = widened(draw.geometry.part->bounds);
  const glm::dvec3 center = transform_point(view_from_mesh, bounds.center());
  const glm::dvec3 magnitude =
      half_extent(view_from_mesh, glm::max(-bounds.low, bounds.high)) + glm::abs(view_from_mesh[3]);
  glm::dvec3 reach =
      half_extent(view_from_mesh, bounds.size() / 2.0) + kBoxSlack * (magnitude.x + magnitude.y + magnitude.z);
  if (is_flat(draw)) {
    const double pixels = stroke_reach(draw.geometry) + 1;
    const double w = lens.perspective ? std::max(center.z + reach.z, 0.0) : 1;
    reach += glm::dvec3(1 / lens.fx, 1 / lens.fy, 0) * (pixels * w);
  }
  if (!std::isfinite(glm::dot(center, reach))) return {glm::dvec3(-1e100), glm::dvec3(1e100)};
  return {center - reach, center + reach};
}

/// The slab test (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986).
bool line_meets(const Ray& line, const glm::dvec3& inverse_direction, const DoubleBox& box) {
  double enter = -std::numeric_limits<double>::infinity();
  double leave = -enter;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.low[axis] - line.origin[axis];
    const double high = box.high[axis] - line.origin[axis];
    if (line.direction[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    const auto [first, last] = std::minmax({low * inverse_direction[axis], high * inverse_direction[axis]});
    enter = std::max(enter, first);
    leave = std::min(leave, last);
  }
  return !(enter - leave > 1e-12 * std::abs(enter));
}

}  // namespace

DrawTree::DrawTree(const DrawList& list, size_t layer, DrawMask group) {
  const IndexRange draws = list.draws_of(layer);
  items_.reserve(draws.size());
  for (uint32_t draw = draws.begin; draw < draws.end; ++draw) {
    if ((list.draws[draw].mask & group) != 0)
      items_.push_back({box_in_view(list.draws[draw], list.layers[layer].lens), draw});
  }
  add_node({0, static_cast<uint32_t>(items_.size())});
}

void DrawTree::add_node(IndexRange items) {
  Node& node = nodes_.emplace_back(Node{.items = items});
  for (uint32_t i = items.begin; i < items.end; ++i) node.box.add(items_[i].box);
}

/// At the median of the longest axis.
void DrawTree::split(uint32_t node) {
  const IndexRange items = nodes_[node].items;
  const int axis = longest_axis(nodes_[node].box.size());
  const uint32_t middle = items.begin + items.size() / 2;
  std::ranges::nth_element(items_.begin() + items.begin, items_.begin() + middle, items_.begin() + items.end, {},
                           [axis](const Item& item) { return item.box.low[axis] + item.box.high[axis]; });
  nodes_[node].children = static_cast<uint32_t>(nodes_.size());
  add_node({items.begin, middle});
  add_node({middle, items.end});
}

void DrawTree::find_near(const Ray& line, std::vector<uint32_t>& draws) {
  const glm::dvec3 inverse_direction = 1.0 / line.direction;
  for (std::vector<uint32_t> waiting{0}; !waiting.empty();) {
    const uint32_t index = waiting.back();
    waiting.pop_back();
    if (!line_meets(line, inverse_direction, nodes_[index].box)) continue;
    const IndexRange items = nodes_[index].items;
    if (nodes_[index].children == 0 && std::exchange(nodes_[index].visited, true) && items.size() > kMostItemsInLeaf)
      split(index);
    if (const uint32_t children = nodes_[index].children; children != 0) {
      waiting.insert(waiting.end(), {children, children + 1});
      continue;
    }
    for (uint32_t i = items.begin; i < items.end; ++i) {
      if (line_meets(line, inverse_direction, items_[i].box)) draws.push_back(items_[i].draw);
    }
  }
}

}  // namespace tessera
