#include "image/formats/formats.hpp"

#include <algorithm>

#include "tessera/error.hpp"

namespace tessera {

void fail_image_cut_short() { throw Error("the image is cut short (truncated); copy or save it again"); }

void fail_image_damaged(const std::string& how) { throw Error("the image is damaged: " + how); }

void fail_image_unsupported(const std::string& kind) {
  throw Error(kind + " are not supported; save the image as PNG");
}

void fail_image_too_large(ImageSize size) {
  std::string limit = std::to_string(kMaxImageSide) + " pixels a side";
  if (!fits_long_image(size.width, size.height)) {
    limit += " (or, to be compared, " + std::to_string(kMaxLongImageSide) + " a side and " +
             std::to_string(kMaxLongImagePixels) + " in all)";
  }
  throw Error("the image is " + std::to_string(size.width) + "x" + std::to_string(size.height) +
              ", past the limit of " + limit);
}

void check_image_size(int64_t width, int64_t height, std::string_view bytes, double most_pixels_per_byte) {
  const std::string size = std::to_string(width) + "x" + std::to_string(height);
  if (std::min(width, height) < 1) fail_image_damaged("its size is " + size);
  if (!fits_long_image(width, height)) fail_image_too_large({width, height});
  if (static_cast<double>(width * height - 1) > most_pixels_per_byte * static_cast<double>(bytes.size())) {
    throw Error("the image is cut short (truncated): " + std::to_string(bytes.size()) + " bytes cannot hold " + size +
                " pixels");
  }
}

uint32_t little_endian_at(std::string_view bytes, size_t offset, size_t size) {
  return __builtin_bswap32(big_endian_at(bytes, offset, size)) >> (32 - 8 * size);
}

uint32_t big_endian_at(std::string_view bytes, size_t offset, size_t size) {
  if (offset + size > bytes.size()) fail_image_cut_short();
  uint32_t value = 0;
  for (const char byte : bytes.substr(offset, size)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

bool is_one_of(uint32_t value, std::initializer_list<uint32_t> choices) {
  return std::ranges::find(choices, value) != choices.end();
}

}  // namespace tessera
