// The order in which tiles are handed to the threads, and the size of the pieces.
#pragma once

#include <cstdint>
#include <vector>

#include "tessera/image.hpp"

namespace tessera {

struct TileTask {
  uint32_t job;
  int tile;
  Rect scissor;
  uint64_t cost;  ///< A guess, in small triangles.
};

/// Cuts tasks that would hold up `threads` threads into strips, and puts the costliest first, so that the last to start
/// are short (Graham, "Bounds on Multiprocessing Timing Anomalies", 1969).
void schedule_tiles(std::vector<TileTask>& tasks, int threads);

}  // namespace tessera
