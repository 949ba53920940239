#pragma once

#include "golden/difference.hpp"

namespace tessera {

inline constexpr Rgba8 kDifferentColor{230, 0, 60, 255}, kToleratedColor{255, 190, 0, 255};

/// A pale grey copy of `expected` with the different and the tolerated pixels marked, and the ignored ones tinted blue.
/// If the sizes differ, it is large enough for both, and what only one of them covers is marked as different.
Image draw_difference(const Image& expected, const MappedDifference& difference, std::span<const Rect> ignore);

}  // namespace tessera
