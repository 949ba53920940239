// Reading image files of any supported format, told by their content.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory.hpp"
#include "image/elevations.hpp"
#include "image/sample_rows.hpp"
#include "tessera/image.hpp"

namespace tessera {

/// Pixels row by row from the top, with no padding.
template <typename Pixel>
struct PixelGrid {
  int width = 0, height = 0;
  Buffer<Pixel> pixels;
};

/// An image at its file's own precision: exactly one of the two has pixels.
struct DecodedImage {
  Image narrow;            ///< Up to 8 bits a channel.
  PixelGrid<Rgba16> wide;  ///< Anything finer. Radiance is clamped and sRGB-encoded.

  int width() const { return narrow.width() + wide.width; }
  int height() const { return narrow.height() + wide.height; }
};

/// The size that decoding would give, from the headers alone: 1 to kMaxImageSide a side. Throws Error, with no place.
ImageSize measure_image(std::string_view bytes);
/// Throws Error, with no place.
SampleRows decode_rows(std::string_view bytes);

/// Throws Error, whose place is `file`, if the bytes are broken, past a limit or of an unsupported format.
SampleGrid decode_samples(std::string_view bytes, const std::filesystem::path& file);
/// The same, but a file of elevations becomes black at the low end of its range, and white at the high one.
SampleGrid decode_heightmap(std::string_view bytes, const std::filesystem::path& file, Elevations& elevations);
/// As `decode_samples`, spread out to four channels.
DecodedImage decode_image(std::string_view bytes, const std::filesystem::path& file);
/// The same within the limits of long_image.hpp.
DecodedImage decode_long_image(std::string_view bytes, const std::filesystem::path& file);

/// Sixteen bits are rounded.
Image to_rgba8(DecodedImage image);
/// Eight bits are multiplied by 257.
PixelGrid<Rgba16> to_rgba16(DecodedImage image);

/// The names of the formats that can be read.
std::vector<std::string> image_formats();

}  // namespace tessera
