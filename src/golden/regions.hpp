// Where to look: the different pixels of a picture, in groups.
#pragma once

#include <vector>

#include "golden/difference.hpp"

namespace tessera {

inline constexpr size_t kMaxDifferenceRegions = 50;

struct DifferenceRegion {
  Rect box;
  glm::ivec2 first_pixel{0};  ///< One of its different pixels.
  uint64_t pixels = 0;
};

/// Each different pixel is in one, and those that lie close together are in the same. They are in reading order.
std::vector<DifferenceRegion> find_regions(const MappedDifference& difference);

}  // namespace tessera
