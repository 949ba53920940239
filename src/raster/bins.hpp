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
  void clear() { added_.clear(); }
  void add(uint32_t draw, uint32_t packet, uint32_t lanes, int tile) {
    added_.emplace_back() = {draw, packet, static_cast<uint16_t>(lanes), static_cast<uint16_t>(tile)};
  }
  size_t size() const { return added_.size(); }

  /// Call it between adding and reading.
  void sort_by_tile(int tile_count);
  std::span<const BinEntry> entries(int tile) const {
    return {sorted_.data() + starts_[tile], sorted_.data() + starts_[tile + 1]};
  }

 private:
  std::vector<BinEntry> added_, sorted_;
  std::vector<uint32_t> starts_;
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
