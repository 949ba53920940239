#include "raster/bins.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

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

void BinChunk::clear(int tile_count) {
  assert(tile_count <= TiledArea::kMaxTiles);
  count_ = 0;
  bins_.assign(tile_count, {});
}

// A counting sort. Each bin's end starts at its beginning, and placing the entries moves it to where it belongs.
void BinChunk::sort_by_tile() {
  uint32_t placed = 0;
  for (Bin& bin : bins_) bin.end = std::exchange(placed, placed + bin.count);
  if (sorted_.size() < count_) sorted_.resize(count_);
  for (const BinEntry& entry : std::span(added_.data(), count_)) sorted_[bins_[entry.tile].end++] = entry;
}

}  // namespace tessera
