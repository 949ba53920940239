// From the pixels of a heightmap to the heights of a terrain.
#pragma once

#include "base/memory.hpp"
#include "base/thread_pool.hpp"
#include "image/sample_grid.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// In 0..1, row by row from the top. Errors and warnings have no place. `elevations` are the lowest and highest
/// of a file that held such numbers, and whose decoder has applied the range.
Buffer<float> terrain_heights(const SampleGrid& samples, const HeightOptions& options, const WarningHandler& warn,
                              ThreadPool& threads, const std::optional<glm::dvec2>& elevations = {});

}  // namespace tessera
