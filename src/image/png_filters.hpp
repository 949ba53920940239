// PNG's row filters: each byte is stored as its difference from a prediction.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera {

enum class PngFilter : uint8_t { none, sub, up, average, paeth };

/// The functions here may touch this many bytes past the end of a row.
inline constexpr size_t kPngRowMargin = 16;

/// Both rows must follow `pixel_bytes` zeros, which stand for the pixel left of the first.
void apply_paeth_filter(const uint8_t* row, const uint8_t* above, size_t size, size_t pixel_bytes, uint8_t* out);

/// Restores `size` bytes in place, given the restored row `above`. A pixel takes 1, 2, 3, 4, 6 or 8 bytes.
void undo_png_filter(PngFilter filter, uint8_t* row, const uint8_t* above, size_t size, size_t pixel_bytes);

}  // namespace tessera
