// From a JPEG's planes to pixels, with the same bits as stb_image's scalar code and wider vectors than its SIMD code.
#pragma once

#include <cstdint>

namespace tessera {

/// Makes `2 * count` samples of a row that lies between two rows of a half-size plane, with a triangle filter.
void upsample_2x2(const uint8_t* nearer, const uint8_t* farther, int count, uint8_t* out);

void rgba_from_ycbcr(const uint8_t* luma, const uint8_t* blue, const uint8_t* red, int count, uint8_t* out);

}  // namespace tessera
