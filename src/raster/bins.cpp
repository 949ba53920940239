#include "raster/bins.hpp"

#include <algorithm>
#include <numeric>

namespace tessera {

TiledArea::TiledArea(const Rect& area)
    : pixels(area),
      first_column(area.x >> kTileBits),
      first_row(area.y >> kTileBits),
      columns(((area.x + area.width - 1) >> kTileBits) - first_column + 1),
      rows(((area.y + area.height - 1) >> kTileBits) - first_row + 1) {}

Rect TiledArea::tile_pixels(int tile) const {
  const int x = (first_column + tile % columns) * kTileSide;
  const int y = (first_row + tile / columns) * kTileSide;
  const int left = std::max(x, pixels.x);
  const int top = std::max(y, pixels.y);
  return {left, top, std::min(x + kTileSide, pixels.x + pixels.width) - left,
          std::min(y + kTileSide, pixels.y + pixels.height) - top};
}

void BinChunk::sort_by_tile(int tile_count) {
  // A counting sort. Counts start two places up, so that placing the entries leaves each tile's start at its own index.
  starts_.assign(tile_count + 2, 0);
  for (const BinEntry& entry : added_) ++starts_[entry.tile + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(added_.size());
  for (const BinEntry& entry : added_) sorted_[starts_[entry.tile + 1]++] = entry;
}

}  // namespace tessera
