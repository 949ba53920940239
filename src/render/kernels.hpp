// The door between ordinary code and the code that is compiled once for each SIMD target.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "raster/bins.hpp"
#include "render/pass_runner.hpp"

namespace tessera {

/// A binned region of a pass, ready for its tiles to be drawn.
struct TileJob {
  const Pass& pass;
  std::span<const Viewport> viewports;  ///< By layer.
  std::span<const BinChunk> chunks;
  bool wants_color = false;
  /// If set, each tile is one pixel, and every fragment there is added to this.
  std::vector<TracedFragment>* trace = nullptr;
};

/// One thread's tile: draw it, then read it. Rectangles are in the picture's pixels, within the tile's scissor.
class TileWorker {
 public:
  virtual ~TileWorker() = default;

  virtual void draw(const TileJob& job, int tile, const Rect& scissor) = 0;

  /// Returns whether anything was drawn over the background.
  virtual bool read_color(const Rect& area, Image& picture) = 0;
  /// `out` is for the top left of `area`, and `stride` is from one row to the next.
  virtual void read_visible(const Rect& area, Visible* out, size_t stride) = 0;
  virtual void read_depth(const Rect& area, float* out, size_t stride) = 0;
};

struct Kernels {
  void (*bin_meshlets)(const BinJob& job, BinChunk& chunk);
  std::unique_ptr<TileWorker> (*make_tile_worker)(int samples);
};

/// `name` is one of `simd_targets()`, or empty for the best; any other throws Error.
Kernels kernels_for(std::string_view name);

}  // namespace tessera
