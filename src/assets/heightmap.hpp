// From the pixels of a heightmap to the heights of a terrain.
#pragma once

#include "base/memory.hpp"
#include "base/thread_pool.hpp"
#include "image/sample_grid.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// In 0..1, row by row from the top. Errors and warnings have no place.
Buffer<float> terrain_heights(const SampleGrid& samples, const HeightOptions& options, const WarningHandler& warn,
                              ThreadPool& threads);

}  // namespace tessera
