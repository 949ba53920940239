// PNG's row filters: each byte is stored as its difference from a prediction.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera {

enum class PngFilter : uint8_t { none, sub, up, average, paeth };

/// `undo_png_filter` may read this many bytes past the end of a row.
inline constexpr size_t kPngRowOverread = 16;

/// Restores `size` bytes in place, given the restored row `above`. A pixel takes 1, 2, 3, 4, 6 or 8 bytes.
void undo_png_filter(PngFilter filter, uint8_t* row, const uint8_t* above, size_t size, size_t pixel_bytes);

}  // namespace tessera
