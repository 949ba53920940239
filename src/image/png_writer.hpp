// Writing PNG.
#pragma once

#include <string>
#include <vector>

#include "image/png_chunks.hpp"
#include "tessera/image.hpp"
#include "tessera/threads.hpp"

namespace tessera {

struct PngOptions {
  ThreadPool* threads = nullptr;  ///< Null works on the calling thread. The bytes are the same either way.
  std::vector<PngChunk> chunks;   ///< Ancillary chunks to put after the pixels.
  bool keeps_alpha = false;       ///< Even if every pixel is opaque.
};

/// Eight-bit RGB if every pixel is opaque, else RGBA. Throws Error if the image has no pixels.
std::string encode_png(const Image& image, const PngOptions& options = {});

/// As `write_file` of `encode_png`, without the copy that joins the bytes up.
void write_png(const std::filesystem::path& file, const Image& image, const PngOptions& options);

}  // namespace tessera
