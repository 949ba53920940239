// Between a tile's blocks and a picture's rows.
#pragma once

#include <algorithm>
#include <glm/vec2.hpp>

#include "raster/setup.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// For a pixel of the picture, in whichever tile holds it.
inline int block_at(int x, int y) { return y % kTileSide / kBlockSide * kBlocksPerRow + x % kTileSide / kBlockSide; }
inline int lane_at(int x, int y) { return y % kBlockSide * kBlockSide + x % kBlockSide; }

/// The top left pixel of a block.
inline glm::ivec2 block_corner(const TileView& tile, unsigned block) {
  return {tile.left() + block % kBlocksPerRow * kBlockSide, tile.top() + block / kBlocksPerRow * kBlockSide};
}

/// Copies `area` of a tile to rows `stride` apart. `blocks.block(index)` gives a vector of four-byte pixels.
template <typename Blocks, typename Pixel>
void copy_to_rows(const Blocks& blocks, const Rect& area, Pixel* out, size_t stride) {
  static_assert(sizeof(Pixel) == sizeof(int32_t));
  const int right = area.x + area.width;
  const int bottom = area.y + area.height;
  for (int y = area.y & -kBlockSide; y < bottom; y += kBlockSide) {
    alignas(64) int32_t strip[kBlocksPerRow][kLanes];
    const int first_block = block_at(0, y);
    for (int column = area.x % kTileSide / kBlockSide; column <= (right - 1) % kTileSide / kBlockSide; ++column) {
      blocks.block(first_block + column).store(strip[column]);
    }
    for (int line = std::max(y, area.y); line < std::min(y + kBlockSide, bottom); ++line) {
      Pixel* row = out + (line - area.y) * stride;
      if (area.width == kTileSide) {
        // Rows of a tile are too short and too far apart for the processor to fetch ahead by itself.
        for (int x = 0; x < kTileSide && line + 2 * kBlockSide < bottom; x += kLanes) {
          __builtin_prefetch(row + stride * 2 * kBlockSide + x, 1);
        }
        for (int x = 0; x < kTileSide; x += kBlockSide) {
          std::memcpy(static_cast<void*>(row + x), &strip[x / kBlockSide][lane_at(0, line)],
                      sizeof(Pixel) * kBlockSide);
        }
        continue;
      }
      for (int x = area.x; x < right; ++x) {
        row[x - area.x] = std::bit_cast<Pixel>(strip[block_at(x, 0)][lane_at(x, line)]);
      }
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
