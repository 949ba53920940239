// How much memory a batch may take, and how much a picture does.
#pragma once

#include <cstddef>

#include "tessera/scene.hpp"

namespace tessera {

/// In bytes, for the pictures that are being drawn at one time. Assets have their own limit, in the cache.
size_t default_memory_budget(int threads);

/// What a pixel takes on its way to a PNG: itself, its filtered copy and the room to compress that.
inline constexpr size_t kPngBytesPerPixel = 12;

/// An estimate for drawing `scene`: its pixels, its shadow maps and its draws and bins.
size_t bytes_to_draw(const Scene& scene, size_t bytes_per_pixel);

}  // namespace tessera
