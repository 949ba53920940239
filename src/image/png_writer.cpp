#include "image/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/files.hpp"
#include "tessera/error.hpp"

namespace tessera {

std::string encode_png(const Image& image, const PngOptions& options) {
  if (image.pixels().empty()) throw Error("cannot write a picture that has no pixels");
  const bool opaque = std::ranges::all_of(image.pixels(), [](Rgba8 pixel) { return pixel.a == 255; });
  Buffer<uint8_t> rows((size_t{1} + image.width() * (opaque ? 3 : 4)) * image.height());
  uint8_t* out = rows.data();
  for (int y = 0; y < image.height(); ++y) {
    *out++ = 1;
    Rgba8 left;
    for (int x = 0; x < image.width(); ++x) {
      const Rgba8 pixel = image.at(x, y);
      *out++ = pixel.r - left.r;
      *out++ = pixel.g - left.g;
      *out++ = pixel.b - left.b;
      if (!opaque) *out++ = pixel.a - left.a;
      left = pixel;
    }
  }
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Buffer<char> packed(libdeflate_zlib_compress_bound(compressor.get(), rows.size()));
  const size_t size =
      libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.data(), packed.size());

  std::string header;
  append_big_endian(header, image.width());
  append_big_endian(header, image.height());
  header += {8, static_cast<char>(opaque ? 2 : 6), 0, 0, 0};
  std::string file(kPngSignature);
  append_png_chunk(file, {"IHDR", header});
  append_png_chunk(file, {"IDAT", {packed.data(), size}});
  for (const PngChunk& chunk : options.chunks) append_png_chunk(file, chunk);
  append_png_chunk(file, {"IEND", ""});
  return file;
}

void write_png(const std::filesystem::path& file, const Image& image) { write_file(file, encode_png(image)); }

}  // namespace tessera
