#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

namespace tessera {

/// Twice the area of a triangle, positive if it runs counter-clockwise.
inline double turn_of(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// A k-d tree over fixed points of which some are marked. It tells whether a triangle holds a marked one.
class PointTree {
 public:
  using Triangle = std::array<glm::dvec2, 3>;

  /// No point starts marked.
  void assign(std::span<const glm::dvec2> points);
  void set_marked(uint32_t point, bool marked);

  /// `triangle` runs counter-clockwise. Its edges are part of it, but not its corners. Adds the nodes visited to
  /// `work`.
  bool holds_marked(const Triangle& triangle, uint64_t& work) const { return search(0, nodes_.size(), triangle, work); }

 private:
  // The subtree over a range of `nodes_` has its root in the middle.
  struct Node {
    glm::dvec2 position, low, high;
    uint32_t point;
    uint32_t marked_below;  // Itself included.
    bool marked;
  };

  void build(size_t begin, size_t end);
  bool search(size_t begin, size_t end, const Triangle& triangle, uint64_t& work) const;

  std::vector<Node> nodes_;
  std::vector<uint32_t> node_of_point_;
};

}  // namespace tessera
