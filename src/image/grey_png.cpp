#include "image/grey_png.hpp"

#include <libdeflate.h>

#include <cassert>
#include <memory>
#include <new>

#include "image/png_chunks.hpp"
#include "image/png_filters.hpp"

namespace tessera {
namespace {

// Each byte less the one above it, which leaves little of a smooth surface.
std::string filtered_grey_rows(std::span<const uint16_t> values, size_t width) {
  std::string rows(values.size() * 2 + values.size() / width, 0);
  char* out = rows.data();
  for (size_t first = 0; first < values.size(); first += width) {
    *out++ = static_cast<char>(PngFilter::up);
    for (size_t i = first; i < first + width; ++i) {
      const uint16_t above = first > 0 ? values[i - width] : 0;
      *out++ = static_cast<char>((values[i] >> 8) - (above >> 8));
      *out++ = static_cast<char>(values[i] - above);
    }
  }
  return rows;
}

std::string zlib_stream_of(std::string_view bytes) {
  constexpr int kFastestLevel = 1;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kFastestLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string stream(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), 0);
  stream.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
  return stream;
}

}  // namespace

std::string encode_grey16_png(std::span<const uint16_t> values, int width, int height) {
  assert(width > 0 && values.size() == static_cast<size_t>(width) * height);
  constexpr char kBits = 16, kGrey = 0;
  std::string header;
  append_big_endian(header, width);
  append_big_endian(header, height);
  header += {kBits, kGrey, 0, 0, 0};
  std::string file(kPngSignature);
  append_png_chunk(file, {"IHDR", header});
  append_png_chunk(file, {"IDAT", zlib_stream_of(filtered_grey_rows(values, width))});
  append_png_chunk(file, {"IEND", ""});
  return file;
}

}  // namespace tessera
