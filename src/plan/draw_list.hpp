// Prepared scene + views -> ordered draws. These are pure functions.
#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "plan/prepared_scene.hpp"
#include "plan/view.hpp"

namespace tessera {

/// Some of a scene's parts, and where they are seen from.
struct LayerView {
  IndexRange parts;
  View view;
  bool is_lit = false, has_sky = false;  ///< The sky is its sector's, if that has one.
  SectorIndex sector = 0;
  size_t screen = 0;
  std::optional<Rect> scissor;
  std::optional<Color> background;

  std::vector<uint32_t> through;  ///< The ids of the portals that lead to it, nearest first.
  /// If it has any, the screen's `world_from_view`, taken through their warps but not their mirrors. Lights and skies
  /// that turn with the camera follow this, so that a thing is lit alike in a mirror and out of it.
  glm::dmat3 world_from_camera{1};
  bool follows_portals = true;
};

/// Ordered draws, and what each of them stands for.
struct DrawList {
  std::vector<Draw> draws;
  std::vector<uint32_t> parts;  ///< By draw: the scene's part.
  std::vector<Layer> layers;    ///< Their lights have no shadow maps, and the sky gives no light.
  std::vector<View> views;      ///< By layer.
  uint64_t triangle_count = 0;
  std::vector<LayerView> sources;              ///< By layer.
  std::vector<std::vector<uint32_t>> windows;  ///< By layer: the draws that it is seen through, outermost first.
  std::list<Affine> turned_poses;              ///< What the draws of billboards with shaders refer to.

  size_t layer_of(uint32_t draw) const;
  IndexRange draws_of(size_t layer) const {
    return {layer == 0 ? 0 : layers[layer - 1].end_draw, layers[layer].end_draw};
  }
  const View& view_of(uint32_t draw) const { return views[layer_of(draw)]; }
};

/// What the scene's own picture shows: the objects and then the sprites of each screen.
std::vector<LayerView> screen_views(const PreparedScene& prepared);

/// A layer for each view: objects by queue and sorted, sprites in file order. Nested layers follow for what their
/// portals show. `room` is only memory to reuse. Throws Error.
DrawList plan_draws(const PreparedScene& prepared, std::span<const LayerView> views, ThreadPool& threads,
                    DrawList room);
inline DrawList plan_draws(const PreparedScene& prepared, std::span<const LayerView> views, ThreadPool& threads) {
  return plan_draws(prepared, views, threads, DrawList{});
}

/// These rising draws, and among them the windows that they are seen through.
std::vector<uint32_t> with_windows(const DrawList& list, std::vector<uint32_t> draws);

/// With the scene's size, samples and background. It refers to `list`.
Pass pass_of(const PreparedScene& prepared, const DrawList& list);

}  // namespace tessera
