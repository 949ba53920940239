// Floats, and signed or 32-bit integers, have no value that is white by definition. Their range has to tell.
#pragma once

#include <span>

#include "image/elevations.hpp"
#include "image/sample_grid.hpp"

namespace tessera {

struct GreyNumbers {
  int width = 0, height = 0;
  std::span<const float> values;  ///< Row by row from the top. NaN where there is no data.
  bool are_floats = false, is_zero_white = false;
};

/// As 16-bit grey, by the rules in docs/images.md. Throws Error if the range leaves a picture's white in doubt.
/// `elevations` is null unless it is a heightmap.
SampleGrid grey_of_numbers(const GreyNumbers& numbers, Elevations* elevations);

}  // namespace tessera
