// Pictures that are only compared may have a side past kMaxImageSide, as a screenshot of a whole web page does.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tessera/image.hpp"

namespace tessera {

inline constexpr int kMaxLongImageSide = 1 << 20;
inline constexpr int64_t kMaxLongImagePixels = int64_t{kMaxImageSide} * kMaxImageSide;

constexpr bool fits_long_image(int64_t width, int64_t height) {
  return std::max(width, height) <= kMaxLongImageSide && width * height <= kMaxLongImagePixels;
}

/// Transparent black, and never for a texture or a frame. Throws Error unless it has pixels and fits those limits.
Image make_long_image(int width, int height);

}  // namespace tessera
