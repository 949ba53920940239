// Which packets touch which tiles. A bin holds only references: the tile projects each packet again, which costs less
// than writing its triangles to memory and reading them back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "raster/screen.hpp"

namespace tessera {

/// The pixels being drawn, and the tiles that they touch, numbered row by row.
struct TiledArea {
  static constexpr int kMaxTiles = 4096;

  explicit TiledArea(const Rect& area);

  int tile_count() const { return columns * rows; }
  /// The part of the region in one tile.
  Rect tile_pixels(int tile) const;
  int tile_at(int x, int y) const { return ((y >> kTileBits) - first_row) * columns + (x >> kTileBits) - first_column; }

  Rect pixels;
  int first_column, first_row, columns, rows;
};

struct BinEntry {
  uint32_t draw;
  uint32_t packet;  ///< From the start of the draw's part.
  uint16_t lanes;   ///< The primitives that may touch the tile.
  uint16_t tile;
};

/// The entries of one stretch of a pass's primitives. A tile reads the chunks in turn, so its order of drawing is the
/// pass's, whichever threads filled them.
class alignas(64) BinChunk {
 public:
  void clear(int tile_count);
  /// `cost` is a guess at the work that the entry gives its tile.
  void add(uint32_t draw, uint32_t packet, uint32_t lanes, int tile, uint32_t cost) {
    if (count_ == added_.size()) added_.resize(count_ + count_ / 2 + 16);
    BinEntry& entry = added_[count_++];
    entry.draw = draw;
    entry.packet = packet;
    entry.lanes = static_cast<uint16_t>(lanes);
    entry.tile = static_cast<uint16_t>(tile);
    ++bins_[tile].count;
    bins_[tile].cost += cost;
  }
  size_t size() const { return count_; }

  /// Call it between adding and reading.
  void sort_by_tile();
  std::span<const BinEntry> entries(int tile) const {
    return {sorted_.data() + bins_[tile].end - bins_[tile].count, bins_[tile].count};
  }
  uint32_t cost(int tile) const { return bins_[tile].cost; }

 private:
  struct Bin {
    uint32_t count = 0, cost = 0, end = 0;
  };

  std::vector<BinEntry> added_, sorted_;  ///< They only ever grow.
  size_t count_ = 0;
  std::vector<Bin> bins_;  ///< By tile.
};

/// Some consecutive meshlets of one draw.
struct BinJob {
  const Geometry& geometry;
  const Viewport& viewport;
  const TiledArea& region;
  int samples;
  uint32_t draw, first_meshlet, end_meshlet;
};

}  // namespace tessera
