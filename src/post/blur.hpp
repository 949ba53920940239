#pragma once

#include "base/grid.hpp"

namespace tessera {

/// Nearly a Gaussian whose deviation is `sigma` pixels, in a time that doesn't depend on it. Outside the grid is 0.
Grid<float> gaussian_blur(Grid<float> values, float sigma, ThreadPool& threads);

}  // namespace tessera
