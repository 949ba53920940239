// A bounding volume hierarchy over one layer's draws, in its view space.
#pragma once

#include <vector>

#include "plan/draw_list.hpp"
#include "tessera/query.hpp"

namespace tessera {

/// Whether a draw has its size in pixels, as sprites, lines and points do.
inline bool is_flat(const Draw& draw) {
  return (draw.mask & kSpatialDraws) == 0 || effective_fill(draw.geometry) != Fill::solid;
}

/// A node is split only when a second line comes to it. One line then costs no more than looking at every draw, and
/// many cost a logarithm each.
class DrawTree {
 public:
  DrawTree(const DrawList& list, size_t layer, DrawMask group);

  /// Adds to `draws`, in no order, all whose boxes the endless line meets. A flat draw's box is grown by its strokes.
  void find_near(const Ray& line, std::vector<uint32_t>& draws);

 private:
  struct Item {
    DoubleBox box;
    uint32_t draw;
  };
  struct Node {
    DoubleBox box;
    IndexRange items;
    uint32_t children = 0;  ///< The first of two, or 0.
    bool visited = false;
  };

  void add_node(IndexRange items);
  void split(uint32_t node);

  std::vector<Item> items_;
  std::vector<Node> nodes_;
};

}  // namespace tessera
