// The pixels are gathered in square cells, and cells that touch are joined. While that leaves too many regions, the
// cells are doubled.
#include "golden/regions.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "base/rect.hpp"

namespace tessera {
namespace {

constexpr int kCellsAcross = 128, kLeastCellSide = 4;

void join(DifferenceRegion& region, const DifferenceRegion& other) {
  if (region.pixels == 0) region.first_pixel = other.first_pixel;
  region.box = enclosing(region.box, other.box);
  region.pixels += other.pixels;
}

class CellGrid {
 public:
  explicit CellGrid(const glm::ivec2& size) : size_(size), cells_(static_cast<size_t>(size.x) * size.y) {}

  DifferenceRegion& at(const glm::ivec2& cell) { return cells_[static_cast<size_t>(cell.y) * size_.x + cell.x]; }

  CellGrid doubled() const {
    CellGrid coarse((size_ + 1) / 2);
    for (size_t i = 0; i < cells_.size(); ++i) join(coarse.at(place_of(i) / 2), cells_[i]);
    return coarse;
  }

  std::vector<DifferenceRegion> regions() const {
    CellGrid left = *this;
    std::vector<DifferenceRegion> all;
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (left.cells_[i].pixels > 0) all.push_back(left.take_region(place_of(i)));
    }
    return all;
  }

 private:
  glm::ivec2 place_of(size_t index) const { return {index % size_.x, index / size_.x}; }

  DifferenceRegion take_region(const glm::ivec2& start) {
    DifferenceRegion region;
    for (std::vector<glm::ivec2> open = {start}; !open.empty();) {
      const glm::ivec2 cell = open.back();
      open.pop_back();
      if (at(cell).pixels == 0) continue;
      join(region, std::exchange(at(cell), {}));
      for (int i = 0; i < 9; ++i)
        open.push_back(glm::clamp(cell + glm::ivec2(i % 3, i / 3) - 1, glm::ivec2(0), size_ - 1));
    }
    return region;
  }

  glm::ivec2 size_;
  std::vector<DifferenceRegion> cells_;
};

}  // namespace

std::vector<DifferenceRegion> find_regions(const MappedDifference& difference) {
  const glm::ivec2 size = difference.full_size();
  const int side = std::max(std::max(size.x, size.y) / kCellsAcross, kLeastCellSide);
  CellGrid grid((size + side - 1) / side);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      if (difference.verdicts[static_cast<size_t>(y) * size.x + x] != PixelVerdict::different) continue;
      join(grid.at({x / side, y / side}), {{x, y, 1, 1}, {x, y}, 1});
    }
  }
  std::vector<DifferenceRegion> regions = grid.regions();
  while (regions.size() > kMaxDifferenceRegions) {
    grid = grid.doubled();
    regions = grid.regions();
  }
  return regions;
}

}  // namespace tessera
