// Z-buffers that outlast their pass, as a shadow map's do.
#pragma once

#include <bit>
#include <cassert>
#include <limits>
#include <vector>

#include "raster/screen.hpp"

namespace tessera {

/// The window z of a sample that nothing has written.
inline constexpr float kClearZ = -std::numeric_limits<float>::infinity();

/// One or more faces of one size, each row by row. Values are stored XORed with kClearZ, so memory that was never
/// touched reads as clear: the parts of a face where nothing is drawn take neither time nor pages.
class ZImage {
 public:
  static constexpr int32_t kClearBits = std::bit_cast<int32_t>(kClearZ);

  ZImage() = default;
  ZImage(int width, int height, int faces = 1);

  bool has_size(int width, int height, int faces) const {
    return width == width_ && height == height_ && faces == faces_;
  }
  int width() const { return width_; }
  int height() const { return height_; }
  const int32_t* bits() const { return bits_.data(); }
  float at(int x, int y, int face = 0) const { return std::bit_cast<float>(bits_[index(x, y, face)] ^ kClearBits); }

  // `area` lies within one tile. Threads may work side by side on areas that share no row of patches of a tile.
  /// Where to write the top left value of `area`.
  int32_t* open(const Rect& area, int face);
  void clear(const Rect& area, int face);

 private:
  size_t index(int x, int y, int face) const {
    assert(x >= 0 && x < width_ && y >= 0 && y < height_ && face >= 0 && face < faces_);
    return (static_cast<size_t>(face) * height_ + y) * width_ + x;
  }
  size_t strip(int x, int y, int face) const;

  int width_ = 0, height_ = 0, faces_ = 0;
  Buffer<int32_t> bits_;
  std::vector<uint8_t> written_;  ///< By strip, which is one tile wide and one patch high.
};

}  // namespace tessera
