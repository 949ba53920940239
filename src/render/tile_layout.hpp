// Between a tile's blocks and a picture's rows.
#pragma once

#include <algorithm>

#include "raster/coverage.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// For a pixel of the picture, in whichever tile holds it.
inline int block_at(int x, int y) { return y % kTileSide / kBlockSide * kBlocksPerRow + x % kTileSide / kBlockSide; }
inline int place_in_block(int x, int y) { return y % kBlockSide * kBlockSide + x % kBlockSide; }
inline int wave_at(int x, int y) { return block_at(x, y) * kParts + place_in_block(x, y) / kLanes; }
inline int lane_at(int x, int y) { return place_in_block(x, y) % kLanes; }

/// Copies `area` of a tile to rows `stride` apart. `waves.wave(index)` gives a vector of four-byte pixels.
template <typename Source, typename Pixel>
void copy_to_rows(const Source& waves, const Rect& area, Pixel* out, size_t stride) {
  static_assert(sizeof(Pixel) == sizeof(int32_t));
  const int right = area.x + area.width;
  const int bottom = area.y + area.height;
  for (int y = area.y & -kBlockSide; y < bottom; y += kBlockSide) {
    Wide<int32_t> strip[kBlocksPerRow];
    const int first_block = block_at(0, y);
    for (int column = area.x % kTileSide / kBlockSide; column <= (right - 1) % kTileSide / kBlockSide; ++column) {
      for (int part = 0; part < kParts; ++part)
        strip[column].set_part(part, waves.wave((first_block + column) * kParts + part));
    }
    for (int line = std::max(y, area.y); line < std::min(y + kBlockSide, bottom); ++line) {
      Pixel* row = out + (line - area.y) * stride;
      if (area.width == kTileSide) {
        // Rows of a tile are too short and too far apart for the processor to fetch ahead by itself.
        for (int x = 0; x < kTileSide && line + 2 * kBlockSide < bottom; x += kWide) {
          __builtin_prefetch(row + stride * 2 * kBlockSide + x, 1);
        }
        for (int x = 0; x < kTileSide; x += kBlockSide) {
          std::memcpy(static_cast<void*>(row + x), &strip[x / kBlockSide][place_in_block(0, line)],
                      sizeof(Pixel) * kBlockSide);
        }
        continue;
      }
      for (int x = area.x; x < right; ++x) {
        row[x - area.x] = std::bit_cast<Pixel>(strip[block_at(x, 0)][place_in_block(x, line)]);
      }
    }
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
