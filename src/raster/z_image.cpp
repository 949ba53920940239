#include "raster/z_image.hpp"

#include <algorithm>

namespace tessera {

ZImage::ZImage(int width, int height, int faces)
    : width_(width),
      height_(height),
      faces_(faces),
      bits_(static_cast<size_t>(width) * height * faces),
      written_(strip(0, 0, faces)) {}

size_t ZImage::strip(int x, int y, int face) const {
  const size_t columns = (width_ + kTileSide - 1) / kTileSide;
  const size_t rows = (height_ + kPatchSide - 1) / kPatchSide;
  return (face * rows + y / kPatchSide) * columns + x / kTileSide;
}

int32_t* ZImage::open(const Rect& area, int face) {
  for (int y = area.y & -kPatchSide; y < area.y + area.height; y += kPatchSide) written_[strip(area.x, y, face)] = 1;
  return &bits_[index(area.x, area.y, face)];
}

void ZImage::clear(const Rect& area, int face) {
  const int bottom = area.y + area.height;
  const bool spans_strip = area.width == std::min(kTileSide, width_ - (area.x & -kTileSide));
  for (int top = area.y & -kPatchSide; top < bottom; top += kPatchSide) {
    uint8_t& written = written_[strip(area.x, top, face)];
    if (written == 0) continue;
    const int end = std::min(top + kPatchSide, height_);
    for (int y = std::max(top, area.y); y < std::min(end, bottom); ++y) {
      std::fill_n(&bits_[index(area.x, y, face)], area.width, 0);
    }
    if (spans_strip && area.y <= top && end <= bottom) written = 0;
  }
}

}  // namespace tessera
