// Writing measurements as PNG.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace tessera {

/// Sixteen-bit grey. `values` go row by row from the top.
std::string encode_grey16_png(std::span<const uint16_t> values, int width, int height);

}  // namespace tessera
