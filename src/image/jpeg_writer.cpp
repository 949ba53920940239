#include "image/jpeg_writer.hpp"

#include <algorithm>
#include <cassert>

#include "image/srgb.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC  // A program that links Tessera may have its own copy.
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

namespace tessera {
namespace {

// Up to 90 stb halves the chroma, which smears the sharp coloured edges of a rendered picture.
constexpr int kDefaultJpegQuality = 92;

// In linear light, as a white background is.
Rgba8 laid_over_white(Rgba8 pixel) {
  if (pixel.a == 255) return pixel;
  if (pixel.a == 0) return {255, 255, 255, 255};
  const float alpha = static_cast<float>(pixel.a) / 255;
  const auto mixed = [alpha](uint8_t code) { return srgb8_from_linear(kLinearFromSrgb8[code] * alpha + (1 - alpha)); };
  return {mixed(pixel.r), mixed(pixel.g), mixed(pixel.b), 255};
}

}  // namespace

std::string encode_jpeg(const Image& image, std::optional<int> quality) {
  assert(!image.pixels().empty() && (!quality || (*quality >= 1 && *quality <= 100)));
  Image opaque(image.width(), image.height());
  std::ranges::transform(image.pixels(), opaque.pixels().begin(), laid_over_white);
  std::string file;
  const auto append = [](void* out, void* bytes, int size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
  };
  stbi_write_jpg_to_func(append, &file, opaque.width(), opaque.height(), sizeof(Rgba8), opaque.pixels().data(),
                         quality.value_or(kDefaultJpegQuality));
  return file;
}

}  // namespace tessera
