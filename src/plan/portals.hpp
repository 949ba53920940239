// The views through portals (Luebke and Georges, "Portals and Mirrors", 1995). Each is the view before it, moved by the
// portal's warp, cut off at its plane, and narrowed to its box in the picture. The lens stays the same, so a view depth
// runs along the whole way.
#pragma once

#include <vector>

#include "plan/draw_list.hpp"

namespace tessera {

/// What `from` shows through the portal `id`, wherever in the picture that is.
LayerView view_through(const PreparedScene& prepared, const LayerView& from, uint32_t id);

/// Adds the nested layers to a draw list while it is being planned.
class PortalPlanner {
 public:
  /// The list has all of its other sources.
  PortalPlanner(const PreparedScene& prepared, DrawList& list)
      : prepared_(prepared), list_(list), first_nested_(list.sources.size()) {}

  /// Adds a source for each portal in view of the layer that was just added. Throws Error past a limit.
  void follow(size_t layer);
  /// Call it once the draws are written.
  void open_windows();

 private:
  /// A portal in one view.
  struct Opening {
    std::vector<uint32_t> draws;  ///< Its windows and its panes.
    uint32_t window = kBlindWindow;
    glm::dvec3 push{0};  ///< In view space: how far it is drawn from where it is.
    bool is_before_near_plane = false;
  };

  void look_through(size_t layer, uint32_t id, Opening& opening);

  const PreparedScene& prepared_;
  DrawList& list_;
  const size_t first_nested_;
  std::vector<Opening> openings_;
};

}  // namespace tessera
