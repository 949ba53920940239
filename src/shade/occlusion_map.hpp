#pragma once

#include "base/grid.hpp"
#include "raster/screen.hpp"

namespace tessera {

/// A layer's ambient occlusion. It has a lens of its own, since the pass that reads it may be supersampled.
struct OcclusionMap {
  Viewport viewport;
  Grid<float> depth;  ///< Infinite where nothing is.
  Grid<float> light;  ///< The share that is left.
};

}  // namespace tessera
