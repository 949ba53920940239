// TGA, GIF and PIC are decoded by stb_image. Here their sizes are checked first, and the variants that stb would get
// wrong are rewritten as ones that it gets right.
#include <algorithm>
#include <span>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

constexpr size_t kTgaHeaderSize = 18;
constexpr uint32_t kTgaIndexed = 1, kTgaGrey = 3, kTgaRunLengthFlag = 8;

void set_little_endian_16(std::string& bytes, size_t offset, int64_t value) {
  bytes[offset] = static_cast<char>(value);
  bytes[offset + 1] = static_cast<char>(value >> 8);
}

// stb takes any file with a colour map for an indexed one, and any map to start at index 0.
std::string tga_with_plain_map(std::string_view bytes, bool is_indexed) {
  const size_t start = kTgaHeaderSize + little_endian_at(bytes, 0, 1),
               entry_bytes = (little_endian_at(bytes, 7, 1) + 7) / 8;
  const uint32_t first = little_endian_at(bytes, 3, 2), count = little_endian_at(bytes, 5, 2);
  if (start + count * entry_bytes > bytes.size()) fail_image_cut_short();
  std::string file(bytes);
  if (!is_indexed) return file.erase(start, count * entry_bytes).replace(1, 1, 1, '\0');
  if (first + count > 65535) fail_image_damaged("its palette is too long");
  set_little_endian_16(file, 3, 0);
  set_little_endian_16(file, 5, first + count);
  return file.insert(start, first * entry_bytes, '\0');
}

// One bit a pixel becomes one byte.
std::string tga_with_grey_bytes(std::string_view bytes) {
  const auto [width, height] = measure_tga(bytes);
  const size_t start = kTgaHeaderSize + little_endian_at(bytes, 0, 1), row_bytes = (width + 7) / 8;
  if (start + height * row_bytes > bytes.size()) fail_image_cut_short();
  std::string file(bytes.substr(0, start));
  file[16] = 8;
  for (int64_t y = 0; y < height; ++y) {
    const auto* const row = reinterpret_cast<const uint8_t*>(&bytes[start + y * row_bytes]);
    for (int64_t x = 0; x < width; ++x) file += static_cast<char>(255 * packed_sample(row, x, 1));
  }
  return file;
}

// Where the descriptor of the first frame starts, after the palette and any extensions.
size_t first_gif_frame(std::string_view bytes) {
  constexpr uint32_t kHasPalette = 0x80, kExtension = '!';
  const uint32_t flags = little_endian_at(bytes, 10, 1);
  size_t at = 13 + ((flags & kHasPalette) != 0 ? 6 << (flags & 7) : 0);
  for (; little_endian_at(bytes, at, 1) == kExtension; ++at) {
    for (at += 2; little_endian_at(bytes, at, 1) != 0;) at += 1 + little_endian_at(bytes, at, 1);
  }
  if (bytes[at] != ',') fail_image_damaged("it has no frame");
  return at + 1;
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

ImageSize measure_tga(std::string_view bytes) {
  return {little_endian_at(bytes, 12, 2), little_endian_at(bytes, 14, 2)};
}

// A frame that sticks out of the canvas makes it larger, as in a browser.
ImageSize measure_gif(std::string_view bytes) {
  const auto side = [bytes, frame = first_gif_frame(bytes)](size_t axis) {
    const uint32_t end =
        little_endian_at(bytes, frame + 2 * axis, 2) + little_endian_at(bytes, frame + 4 + 2 * axis, 2);
    return std::max(little_endian_at(bytes, 6 + 2 * axis, 2), end);
  };
  return {side(0), side(1)};
}

ImageSize measure_pic(std::string_view bytes) { return {big_endian_at(bytes, 92, 2), big_endian_at(bytes, 94, 2)}; }

bool looks_like_tga(std::string_view bytes) {
  if (bytes.size() < kTgaHeaderSize) return false;
  const uint32_t has_map = little_endian_at(bytes, 1, 1), kind = little_endian_at(bytes, 2, 1);
  const uint32_t bits = little_endian_at(bytes, 16, 1);
  if (bits == 1) return has_map == 0 && kind == kTgaGrey;
  return has_map <= 1 && (is_one_of(kind, {2, 3, 10, 11}) || (has_map == 1 && is_one_of(kind, {1, 9}))) &&
         is_one_of(bits, {8, 15, 16, 24, 32});
}

SampleGrid decode_tga(std::string_view bytes) {
  constexpr uint32_t kAlphaBits = 0x0f;
  constexpr uint32_t kRightToLeft = 0x10;
  const uint32_t kind = little_endian_at(bytes, 2, 1), bits = little_endian_at(bytes, 16, 1);
  const bool has_map = bytes[1] != 0, has_runs = (kind & kTgaRunLengthFlag) != 0;
  const bool is_indexed = (kind & ~kTgaRunLengthFlag) == kTgaIndexed;
  const auto [width, height] = measure_tga(bytes);
  const uint32_t descriptor = little_endian_at(bytes, 17, 1);
  check_image_size(width, height, bytes, has_runs ? 64 : 8);
  if (bits == 1) return decode_tga(tga_with_grey_bytes(bytes));
  if (has_map && (!is_indexed || little_endian_at(bytes, 3, 2) != 0)) {
    return decode_tga(tga_with_plain_map(bytes, is_indexed));
  }
  const size_t pixels_start = kTgaHeaderSize + little_endian_at(bytes, 0, 1);
  if (!has_runs && pixels_start + width * height * ((bits + 7) / 8) > bytes.size()) fail_image_cut_short();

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
  if (std::max(width, height) > 65535) fail_image_damaged("its frame lies outside any canvas");
  std::string file(bytes);
  set_little_endian_16(file, 6, width);
  set_little_endian_16(file, 8, height);
  // stb swaps the background's red and blue. Without one, what the frame doesn't cover is clear, as in a browser.
  file[kBackgroundIndex] = 0;
  return decode_with_stb(file);
}

SampleGrid decode_pic(std::string_view bytes) {
  constexpr double kMostPixelsPerByte = kMaxImageSide / 4.0;  // A whole row in one run.
  const auto [width, height] = measure_pic(bytes);
  check_image_size(width, height, bytes, kMostPixelsPerByte);
  return decode_with_stb(bytes);
}

}  // namespace tessera
