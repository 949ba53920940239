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

/// Restores `count` rows in place. Each takes `stride` bytes, of which the first is its filter. A pixel takes 1, 2, 3,
/// 4, 6 or 8 bytes.
void undo_png_filters(uint8_t* rows, size_t count, size_t stride, size_t pixel_bytes);

}  // namespace tessera
