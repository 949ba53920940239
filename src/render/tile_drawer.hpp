#pragma once

#include <array>
#include <memory>
#include <vector>

#include "render/binner.hpp"
#include "render/tile_schedule.hpp"

namespace tessera {

/// One thread's tiles.
class alignas(64) TileDrawer {
 public:
  /// Fills every target from as few drawings as it can: mostly one. The tile is drawn again, from the same bins, only
  /// for a target that needs other samples than the colours did, or that leaves out a draw which is in this tile.
  void draw(const PassJob& job, const Binner& binner, const TileTask& task, const Kernels& kernels, int worker_index);

  bool drew_something = false;

 private:
  std::array<std::unique_ptr<TileWorker>, 2> workers_;  ///< For one sample and for four.
  std::vector<std::span<const BinEntry>> bins_;
};

}  // namespace tessera
