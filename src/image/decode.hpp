// Reading image files of any supported format, told by their content.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory.hpp"
#include "tessera/image.hpp"

namespace tessera {

/// As Rgba8, out of 65535.
struct Rgba16 {
  uint16_t r = 0, g = 0, b = 0, a = 0;

  bool operator==(const Rgba16&) const = default;
};

/// Pixels row by row from the top, with no padding.
template <typename Pixel>
struct PixelGrid {
  int width = 0, height = 0;
  Buffer<Pixel> pixels;
};

/// Linear light, never negative, with no upper limit.
struct RgbFloat {
  float r = 0, g = 0, b = 0;
};

/// An image at its file's own precision: exactly one of the three has pixels.
struct DecodedImage {
  Image narrow;                  ///< Up to 8 bits a channel.
  PixelGrid<Rgba16> wide;        ///< Up to 16.
  PixelGrid<RgbFloat> radiance;  ///< Radiance HDR.

  int width() const { return narrow.width() + wide.width + radiance.width; }
  int height() const { return narrow.height() + wide.height + radiance.height; }
};

/// Throws Error, whose place is `file`, if the bytes are broken, past a limit or of an unsupported format.
DecodedImage decode_image(std::string_view bytes, const std::filesystem::path& file);

/// Sixteen bits are rounded, and radiance is clamped and sRGB-encoded.
Image to_rgba8(DecodedImage image);
/// Eight bits are multiplied by 257, and radiance is clamped and sRGB-encoded.
PixelGrid<Rgba16> to_rgba16(DecodedImage image);

/// The names of the formats that can be read.
std::vector<std::string> image_formats();

}  // namespace tessera
