// PNG files of any kind, put together by hand.
#pragma once

#include <libdeflate.h>

#include <string>
#include <vector>

#include "image/png_chunks.hpp"

namespace tessera::test {

struct PngRecipe {
  int width = 1, height = 1, depth = 8, color_type = 0;
  bool interlaced = false;
  std::string rows;              ///< Each led by its filter.
  std::vector<PngChunk> chunks;  ///< To go before the pixels.
};

inline std::string png_file(const PngRecipe& recipe) {
  std::string header;
  append_big_endian(header, recipe.width);
  append_big_endian(header, recipe.height);
  for (const int byte : {recipe.depth, recipe.color_type, 0, 0, recipe.interlaced ? 1 : 0})
    header += static_cast<char>(byte);
  std::string packed(2 * recipe.rows.size() + 64, '\0');
  libdeflate_compressor* const compressor = libdeflate_alloc_compressor(1);
  packed.resize(
      libdeflate_zlib_compress(compressor, recipe.rows.data(), recipe.rows.size(), packed.data(), packed.size()));
  libdeflate_free_compressor(compressor);

  std::string file(kPngSignature);
  append_png_chunk(file, {"IHDR", header});
  for (const PngChunk& chunk : recipe.chunks) append_png_chunk(file, chunk);
  append_png_chunk(file, {"IDAT", packed.substr(0, 5)});
  append_png_chunk(file, {"IDAT", packed.substr(5)});
  append_png_chunk(file, {"IEND", ""});
  return file;
}

}  // namespace tessera::test
