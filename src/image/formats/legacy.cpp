// BMP, TGA, GIF and PIC are decoded by stb_image. Here their sizes are checked first, and the variants that stb
// would get wrong are put right or refused.
#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

constexpr size_t kTgaHeaderSize = 18;

bool is_one_of(uint32_t value, std::initializer_list<uint32_t> choices) {
  return std::ranges::find(choices, value) != choices.end();
}

// stb looks colours up without checking that the palette has them.
void check_bmp_indices(std::string_view rows, int64_t width, int64_t height, uint32_t bits, size_t colors) {
  const int64_t stride = (width * bits + 31) / 32 * 4;
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t bit = 0; bit < width * bits; bit += bits) {
      const uint32_t index = big_endian_at(rows, y * stride + bit / 8, 1) >> (8 - bits - bit % 8) & ((1U << bits) - 1);
      if (index >= colors) fail_image_damaged("a pixel's colour is not in the palette");
    }
  }
}

std::span<Rgba8> rgba_row(const SampleGrid& grid, int y) {
  return {reinterpret_cast<Rgba8*>(grid.row(y)), static_cast<size_t>(grid.width)};
}

void make_opaque_if_invisible(const SampleGrid& grid) {
  for (int y = 0; y < grid.height; ++y) {
    if (std::ranges::any_of(rgba_row(grid, y), [](Rgba8 pixel) { return pixel.a != 0; })) return;
  }
  for (int y = 0; y < grid.height; ++y) {
    for (Rgba8& pixel : rgba_row(grid, y)) pixel.a = 255;
  }
}

}  // namespace

ImageSize measure_bmp(std::string_view bytes) {
  if (little_endian_at(bytes, 14, 4) == 12) return {little_endian_at(bytes, 18, 2), little_endian_at(bytes, 20, 2)};
  // A negative height means that the rows run from the top.
  return {static_cast<int32_t>(little_endian_at(bytes, 18, 4)),
          std::abs(int64_t{static_cast<int32_t>(little_endian_at(bytes, 22, 4))})};
}

ImageSize measure_tga(std::string_view bytes) {
  return {little_endian_at(bytes, 12, 2), little_endian_at(bytes, 14, 2)};
}
ImageSize measure_gif(std::string_view bytes) { return {little_endian_at(bytes, 6, 2), little_endian_at(bytes, 8, 2)}; }
ImageSize measure_pic(std::string_view bytes) { return {big_endian_at(bytes, 92, 2), big_endian_at(bytes, 94, 2)}; }

SampleGrid decode_bmp(std::string_view bytes) {
  constexpr size_t kFileHeaderSize = 14;
  const size_t pixels_start = little_endian_at(bytes, 10, 4);
  const uint32_t header_size = little_endian_at(bytes, kFileHeaderSize, 4);
  // Of OS/2's kind, stb reads too little of a palette.
  if (header_size == 12 && little_endian_at(bytes, 24, 2) == 24) {
    check_image_size(little_endian_at(bytes, 18, 2), little_endian_at(bytes, 20, 2), bytes, 1.0 / 3);
    return decode_with_stb(bytes);
  }
  if (!is_one_of(header_size, {40, 56, 108, 124})) fail_image_unsupported("BMP files with this kind of header");
  if (!is_one_of(little_endian_at(bytes, 30, 4), {0, 3})) fail_image_unsupported("compressed BMP files");
  const auto [width, height] = measure_bmp(bytes);
  const uint32_t bits = little_endian_at(bytes, 28, 2);
  if (!is_one_of(bits, {1, 4, 8, 16, 24, 32})) fail_image_damaged("it has " + std::to_string(bits) + " bits a pixel");
  check_image_size(width, height, bytes, 8.0 / bits);
  if (pixels_start > bytes.size()) fail_image_cut_short();
  if (pixels_start < kFileHeaderSize + header_size) fail_image_damaged("its pixels start inside its header");
  if (bits <= 8) {
    const size_t colors = (pixels_start - kFileHeaderSize - header_size) / 4;
    check_bmp_indices(bytes.substr(pixels_start), width, height, bits, colors);
  }
  if (header_size != 56) return decode_with_stb(bytes);

  // stb looks for this header's colour masks in the wrong place, so it is lengthened to the next version's.
  constexpr uint32_t kGrowth = 108 - 56;
  std::string longer(bytes);
  longer.insert(kFileHeaderSize + header_size, kGrowth, '\0');
  longer[kFileHeaderSize] = 108;
  for (int i = 0; i < 4; ++i) longer[10 + i] = static_cast<char>((pixels_start + kGrowth) >> (8 * i));
  return decode_with_stb(longer);
}

bool looks_like_tga(std::string_view bytes) {
  if (bytes.size() < kTgaHeaderSize) return false;
  const uint32_t has_palette = little_endian_at(bytes, 1, 1);
  const uint32_t kind = little_endian_at(bytes, 2, 1);
  return (has_palette == 0 ? is_one_of(kind, {2, 3, 10, 11}) : has_palette == 1 && is_one_of(kind, {1, 9})) &&
         is_one_of(little_endian_at(bytes, 16, 1), {8, 15, 16, 24, 32});
}

SampleGrid decode_tga(std::string_view bytes) {
  constexpr uint32_t kRunLengthFlag = 8;
  constexpr uint32_t kAlphaBits = 0x0f;
  constexpr uint32_t kRightToLeft = 0x10;
  const bool has_palette = bytes[1] != 0;
  const bool has_runs = (little_endian_at(bytes, 2, 1) & kRunLengthFlag) != 0;
  const size_t width = little_endian_at(bytes, 12, 2);
  const size_t height = little_endian_at(bytes, 14, 2);
  const size_t pixel_bytes = (little_endian_at(bytes, 16, 1) + 7) / 8;
  const uint32_t descriptor = little_endian_at(bytes, 17, 1);
  check_image_size(static_cast<int64_t>(width), static_cast<int64_t>(height), bytes, has_runs ? 64 : 1);
  if (has_palette && little_endian_at(bytes, 3, 2) != 0) fail_image_unsupported("TGA files with a partial palette");
  const size_t pixels_start = kTgaHeaderSize + little_endian_at(bytes, 0, 1);
  if (!has_runs && pixels_start + width * height * pixel_bytes > bytes.size()) fail_image_cut_short();

  SampleGrid grid = decode_with_stb(bytes);
  if ((descriptor & kRightToLeft) != 0) {
    for (int y = 0; y < grid.height; ++y) std::ranges::reverse(rgba_row(grid, y));
  }
  // Some programs declare no alpha and yet store one; others pad with zeros.
  if ((descriptor & kAlphaBits) == 0) make_opaque_if_invisible(grid);
  return grid;
}

SampleGrid decode_gif(std::string_view bytes) {
  constexpr double kMostPixelsPerByte = 4096 * 8 / 12.0;  // The longest string, in the longest code.
  constexpr size_t kBackgroundIndex = 11;
  const auto [width, height] = measure_gif(bytes);
  check_image_size(width, height, bytes, kMostPixelsPerByte);
  if (little_endian_at(bytes, kBackgroundIndex, 1) == 0) return decode_with_stb(bytes);
  // stb swaps the background's red and blue. Without one, what the frame doesn't cover is clear, as in a browser.
  std::string without_background(bytes);
  without_background[kBackgroundIndex] = 0;
  return decode_with_stb(without_background);
}

SampleGrid decode_pic(std::string_view bytes) {
  constexpr double kMostPixelsPerByte = kMaxImageSide / 4.0;  // A whole row in one run.
  const auto [width, height] = measure_pic(bytes);
  check_image_size(width, height, bytes, kMostPixelsPerByte);
  return decode_with_stb(bytes);
}

}  // namespace tessera
