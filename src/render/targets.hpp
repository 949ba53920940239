// Where a pass puts what it draws. It fills any number of targets in one go, a tile at a time.
#pragma once

#include <functional>
#include <vector>

#include "render/linear_image.hpp"
#include "render/pass.hpp"
#include "render/visible.hpp"

namespace tessera {

/// The last fragment of one group of draws at each pixel, as if there were no other draws. A blended fragment counts
/// unless its alpha is 0.
struct VisibilityTarget {
  DrawMask group = kEveryDraw;  ///< One bit.
  /// Called from any thread, for areas that don't overlap. No two calls at one time share a `worker`.
  std::function<void(const VisibleTile& tile, int worker)> read;
};

/// What became of one fragment at a traced pixel.
struct TracedFragment {
  enum class Fate { drawn, blended, depth_failed, cut_out };

  Visible source;
  Fate fate = Fate::drawn;
  Rgba8 color_after;
};

/// Every fragment that the rasterizer makes of one group of draws, in order. Culled and clipped triangles make none.
struct TraceTarget {
  DrawMask group = kEveryDraw;
  std::vector<TracedFragment> fragments;
};

/// Each that is set has the pass's size.
struct Targets {
  Image* color = nullptr;
  LinearImage* linear = nullptr;  ///< The same colours, before they are rounded.
  ZImage* z = nullptr;            ///< The z-buffer of the last layer that isn't nested goes into its `face`.
  int face = 0;
  std::vector<VisibilityTarget> visibility;
  /// For a pass whose scissor is one pixel. It is sampled at its centre.
  TraceTarget* trace = nullptr;
  /// Narrows a tile's pixels to those that are wanted, perhaps none. Empty wants them all.
  std::function<Rect(const Rect&)> narrow;

  bool has_color() const { return color != nullptr || linear != nullptr; }
};

struct PassJob {
  Pass pass;
  Targets targets;
};

}  // namespace tessera
