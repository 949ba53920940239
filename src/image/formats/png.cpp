// PNG of every colour type and depth. It is the format whose speed matters, and stb_image's inflate and filters take
// several times as long as libdeflate's and ours; stb also checks no checksum.
#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "image/formats/compression.hpp"
#include "image/formats/formats.hpp"
#include "image/png_chunks.hpp"
#include "image/png_filters.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

struct PngFile {
  int width = 0, height = 0;
  int channels = 0, depth = 0;
  bool indexed = false, interlaced = false;
  bool has_end = false;  // Without one, only the pixels can tell whether the file is whole.
  std::string_view palette, transparency;
  std::vector<std::string_view> compressed;

  size_t row_bytes(int pixels) const { return (static_cast<size_t>(pixels) * channels * depth + 7) / 8; }
  SampleType sample_type() const { return depth == 16 ? SampleType::uint16_big_endian : SampleType::uint8; }
};

// The pixels that one pass of the file holds.
struct PngPass {
  int x, y, step_x, step_y;

  int columns(const PngFile& png) const { return (png.width - x + step_x - 1) / step_x; }
  int rows(const PngFile& png) const { return columns(png) == 0 ? 0 : (png.height - y + step_y - 1) / step_y; }
  size_t stride(const PngFile& png) const { return 1 + png.row_bytes(columns(png)); }
};

std::span<const PngPass> passes_of(const PngFile& png) {
  static constexpr PngPass kWhole[] = {{0, 0, 1, 1}};
  static constexpr PngPass kAdam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                       {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  if (png.interlaced) return kAdam7;
  return kWhole;
}

void read_png_header(std::string_view header, std::string_view file, PngFile& png) {
  constexpr std::array<int, 7> kChannelsOfColorType = {1, 0, 3, 1, 2, 0, 4};
  constexpr double kMostBitsPerByte = 8 * 1032;  // Deflate's best.
  if (header.size() != 13) fail_image_damaged("its header has the wrong length");
  const uint32_t color_type = big_endian_at(header, 9, 1);
  png.depth = static_cast<uint8_t>(header[8]);
  png.channels = color_type < kChannelsOfColorType.size() ? kChannelsOfColorType[color_type] : 0;
  png.indexed = color_type == 3;
  png.interlaced = header[12] == 1;
  const bool is_packed = png.depth == 1 || png.depth == 2 || png.depth == 4;
  const bool valid_depth = png.depth == 8 || (png.depth == 16 && !png.indexed) || (is_packed && png.channels == 1);
  if (png.channels == 0 || !valid_depth || big_endian_at(header, 10, 3) > 1) {
    fail_image_damaged("its header names no kind of PNG");
  }
  const uint32_t width = big_endian_at(header, 0, 4);
  const uint32_t height = big_endian_at(header, 4, 4);
  check_image_size(width, height, file, kMostBitsPerByte / (png.channels * png.depth));
  png.width = static_cast<int>(width);
  png.height = static_cast<int>(height);
}

PngFile read_png_chunks(std::string_view file) {
  PngFile png;
  for (std::string_view rest = file.substr(kPngSignature.size());;) {
    const std::optional<PngChunk> chunk = take_png_chunk(rest);
    if (!chunk && (png.compressed.empty() || rest.substr(0, 8).ends_with("IDAT"))) fail_image_cut_short();
    png.has_end = chunk && chunk->type == "IEND";
    if (!chunk || png.has_end) break;
    const bool is_ancillary = (chunk->type[0] & 0x20) != 0;
    if (is_ancillary && chunk->type != "tRNS") continue;
    if (!has_valid_checksum(*chunk)) fail_image_damaged("its " + quoted(chunk->type) + " chunk fails its checksum");
    if (chunk->type == "IHDR") {
      read_png_header(chunk->data, file, png);
    } else if (chunk->type == "PLTE") {
      png.palette = chunk->data;
    } else if (chunk->type == "tRNS") {
      png.transparency = chunk->data;
    } else if (chunk->type == "IDAT") {
      png.compressed.push_back(chunk->data);
    } else {
      fail_image_unsupported("PNG files with a " + quoted(chunk->type) + " chunk");
    }
  }
  if (png.width == 0 || png.compressed.empty()) fail_image_damaged("it has no pixels");
  if (!png.indexed && (png.channels % 2 == 0 || png.transparency.size() != 2U * png.channels)) png.transparency = {};
  return png;
}

// Every pass's rows, each led by its filter.
std::shared_ptr<void> inflate_png(const PngFile& png) {
  size_t compressed_size = 0;
  for (const std::string_view piece : png.compressed) compressed_size += piece.size();
  Buffer<char> compressed(compressed_size);
  char* end = compressed.data();
  for (const std::string_view piece : png.compressed) end += piece.copy(end, piece.size());

  size_t size = 0;
  for (const PngPass& pass : passes_of(png)) size += pass.rows(png) * pass.stride(png);
  // Some programs write a row too many, which other readers forgive.
  const size_t room = size + png.row_bytes(png.width) + kPngRowMargin;
  std::shared_ptr<void> rows(allocate_buffer(room), release_buffer);
  size_t inflated = 0;
  try {
    inflated = inflate_zlib({compressed.data(), compressed.size()}, {static_cast<char*>(rows.get()), room});
  } catch (const Error&) {
    if (png.has_end) throw;
  }
  if (inflated < size) fail_image_cut_short();
  return rows;
}

void undo_pass_filters(const PngFile& png, const PngPass& pass, uint8_t* rows) {
  const size_t count = pass.rows(png);
  for (size_t y = 0; y < count; ++y) {
    if (PngFilter{rows[y * pass.stride(png)]} > PngFilter::paeth) fail_image_damaged("a row has an unknown filter");
  }
  undo_png_filters(rows, count, pass.stride(png), png.row_bytes(1));
}

void expand_indexed_pixel(const PngFile& png, size_t index, uint8_t* out) {
  if (3 * index + 3 > png.palette.size()) fail_image_damaged("a pixel's colour is not in the palette");
  std::copy_n(png.palette.data() + 3 * index, 3, out);
  if (!png.transparency.empty()) out[3] = index < png.transparency.size() ? png.transparency[index] : 255;
}

// To whole bytes, with an alpha channel if one colour is named as transparent.
void expand_direct_pixel(const PngFile& png, const uint8_t* row, size_t x, uint8_t* out) {
  const uint32_t white = (1U << png.depth) - 1;
  const auto put = [&](uint32_t value) {
    if (png.depth == 16) *out++ = static_cast<uint8_t>(value >> 8);
    *out++ = static_cast<uint8_t>(png.depth < 8 ? value * 255 / white : value);
  };
  bool is_clear = !png.transparency.empty();
  for (size_t channel = 0; channel < static_cast<size_t>(png.channels); ++channel) {
    const uint32_t value = packed_sample(row, x * png.channels + channel, png.depth);
    is_clear = is_clear && value == (big_endian_at(png.transparency, 2 * channel, 2) & white);
    put(value);
  }
  if (!png.transparency.empty()) put(is_clear ? 0 : white);
}

SampleGrid expand_png(const PngFile& png, uint8_t* rows) {
  const int channels = (png.indexed ? 3 : png.channels) + (png.transparency.empty() ? 0 : 1);
  SampleGrid grid = SampleGrid::allocate(png.width, png.height, channels, png.sample_type());
  for (const PngPass& pass : passes_of(png)) {
    undo_pass_filters(png, pass, rows);
    for (int y = 0; y < pass.rows(png); ++y, rows += pass.stride(png)) {
      for (int x = 0, columns = pass.columns(png); x < columns; ++x) {
        uint8_t* const out = grid.row(pass.y + y * pass.step_y) + (pass.x + x * pass.step_x) * grid.pixel_bytes();
        if (png.indexed) {
          expand_indexed_pixel(png, packed_sample(rows + 1, x, png.depth), out);
        } else {
          expand_direct_pixel(png, rows + 1, x, out);
        }
      }
    }
  }
  return grid;
}

}  // namespace

ImageSize measure_png(std::string_view bytes) {
  const PngFile png = read_png_chunks(bytes);
  return {png.width, png.height};
}

SampleGrid decode_png(std::string_view bytes) {
  const PngFile png = read_png_chunks(bytes);
  std::shared_ptr<void> storage = inflate_png(png);
  auto* const rows = static_cast<uint8_t*>(storage.get());
  if (png.indexed || png.interlaced || png.depth < 8 || !png.transparency.empty()) return expand_png(png, rows);
  const PngPass& whole = passes_of(png).front();
  undo_pass_filters(png, whole, rows);
  return {png.width, png.height, png.channels, png.sample_type(), rows + 1, whole.stride(png), std::move(storage)};
}

}  // namespace tessera
