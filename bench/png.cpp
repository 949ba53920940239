// png DECODER ENCODER THREADS SCENE TEXTURE OUT: a whole command, from files to a PNG, with a choice of PNG code. The
// texture goes on the scene's material "brick". png.py times it.
#include <libdeflate.h>
#include <png.h>
#include <spng.h>

#include <cstdio>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "assets/texture_builder.hpp"
#include "base/files.hpp"
#include "image/decode.hpp"
#include "image/png_filters.hpp"
#include "image/png_writer.hpp"
#include "tessera/renderer.hpp"
#include "tessera/scene_file.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

namespace tessera {
namespace {

constexpr int kRgb = 3;

SampleGrid decode_with_libpng(std::string_view file) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0) throw Error(image.message);
  image.format = PNG_FORMAT_RGB;
  SampleGrid grid =
      SampleGrid::allocate(static_cast<int>(image.width), static_cast<int>(image.height), kRgb, SampleType::uint8);
  if (png_image_finish_read(&image, nullptr, grid.samples, 0, nullptr) == 0) throw Error(image.message);
  return grid;
}

SampleGrid decode_with_libspng(std::string_view file) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
  spng_ihdr header{};
  spng_set_png_buffer(context.get(), file.data(), file.size());
  if (spng_get_ihdr(context.get(), &header) != 0) throw Error("libspng cannot read the header");
  SampleGrid grid =
      SampleGrid::allocate(static_cast<int>(header.width), static_cast<int>(header.height), kRgb, SampleType::uint8);
  if (spng_decode_image(context.get(), grid.samples, grid.stride * grid.height, SPNG_FMT_RGB8, 0) != 0) {
    throw Error("libspng cannot read the pixels");
  }
  return grid;
}

SampleGrid decode_with_stb_image(std::string_view file) {
  SampleGrid grid{.channels = kRgb};
  grid.samples = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()),
                                       &grid.width, &grid.height, nullptr, kRgb);
  if (grid.samples == nullptr) throw Error(stbi_failure_reason());
  grid.owner = std::shared_ptr<void>(grid.samples, stbi_image_free);
  grid.stride = grid.width * grid.pixel_bytes();
  return grid;
}

SampleGrid decode(std::string_view decoder, std::string_view file) {
  if (decoder == "libpng") return decode_with_libpng(file);
  if (decoder == "libspng") return decode_with_libspng(file);
  return decoder == "stb_image" ? decode_with_stb_image(file) : decode_samples(file, {});
}

// The library's own filter, on all threads. The picture is opaque.
Buffer<uint8_t> filtered_rows(const Image& image, size_t stride, ThreadPool& threads) {
  Buffer<uint8_t> rows(stride * image.height());
  threads.for_ranges(image.height(), 32, [&](size_t begin, size_t end) {
    std::vector<uint8_t> row(stride + 2 * kPngRowMargin), above(row.size()), filtered(row.size());
    for (size_t y = begin == 0 ? 0 : begin - 1; y < end; ++y) {
      row.swap(above);
      const Rgba8* const pixels = &image.at(0, static_cast<int>(y));
      uint8_t* const out = &row[kPngRowMargin];
      for (size_t x = 0, width = image.width(); x < width; ++x) std::memcpy(out + kRgb * x, pixels + x, sizeof(Rgba8));
      if (y < begin) continue;
      apply_paeth_filter(out, &above[kPngRowMargin], stride - 1, kRgb, filtered.data());
      rows[y * stride] = static_cast<uint8_t>(PngFilter::paeth);
      std::memcpy(&rows[y * stride + 1], filtered.data(), stride - 1);
    }
  });
  return rows;
}

// At its fastest level that compresses. It cannot share a stream between threads.
void write_with_libdeflate(const std::string& path, const Image& image, ThreadPool& threads) {
  const Buffer<uint8_t> rows = filtered_rows(image, 1 + size_t{kRgb} * image.width(), threads);
  libdeflate_compressor* const compressor = libdeflate_alloc_compressor(1);
  Buffer<char> packed(libdeflate_zlib_compress_bound(compressor, rows.size()));
  const size_t size = libdeflate_zlib_compress(compressor, rows.data(), rows.size(), packed.data(), packed.size());
  libdeflate_free_compressor(compressor);

  std::string header, file(kPngSignature);
  append_big_endian(header, image.width());
  append_big_endian(header, image.height());
  header += {8, 2, 0, 0, 0};
  file.reserve(size + 100);
  append_png_chunk(file, {"IHDR", header});
  append_png_chunk(file, {"IDAT", {packed.data(), size}});
  append_png_chunk(file, {"IEND", ""});
  write_file(path, file);
}

void run(const std::vector<std::string>& words) {
  const std::shared_ptr<ThreadPool> threads = make_thread_pool(std::stoi(words[2]));
  AssetCache assets({.threads = threads});
  const Scene scene = load_scene(words[3], assets);
  scene.materials.at("brick")->texture.image =
      make_texture_image(decode(words[0], FileBytes(words[4]).view()), {}, *threads);
  const Image picture = Renderer({.threads = threads}).render(scene);
  if (words[1] == "libdeflate") return write_with_libdeflate(words[5], picture, *threads);
  write_png(words[5], picture, {.threads = threads.get()});
}

}  // namespace
}  // namespace tessera

int main(int count, char** words) {
  try {
    if (count != 7) throw tessera::Error("usage: png DECODER ENCODER THREADS SCENE TEXTURE OUT");
    tessera::run({words + 1, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
