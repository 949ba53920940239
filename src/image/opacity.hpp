#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "tessera/image.hpp"

namespace tessera {

/// Whether none of `count` pixels of 8-bit RGBA is see-through. They need not be aligned.
inline bool is_opaque_rgba8(const void* pixels, int count) {
  uint32_t common = ~0U;
  for (int x = 0; x < count; ++x) {
    uint32_t pixel = 0;
    std::memcpy(&pixel, static_cast<const char*>(pixels) + x * sizeof(pixel), sizeof(pixel));
    common &= pixel;
  }
  return std::bit_cast<Rgba8>(common).a == 255;
}

}  // namespace tessera
