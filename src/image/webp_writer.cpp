#include "image/webp_writer.hpp"

#include <webp/encode.h>

#include <cassert>
#include <memory>
#include <new>

#include "tessera/error.hpp"

namespace tessera {

std::string encode_webp(const Image& image, std::optional<int> quality) {
  assert(!image.pixels().empty() && (!quality || (*quality >= 1 && *quality <= 100)));
  if (image.width() > WEBP_MAX_DIMENSION || image.height() > WEBP_MAX_DIMENSION) {
    throw Error("a WebP file cannot hold more than " + std::to_string(WEBP_MAX_DIMENSION) + " pixels a side");
  }
  constexpr int kLosslessEffort = 2;  // Of 9.
  WebPConfig config;
  WebPConfigInit(&config);
  if (quality) {
    config.quality = static_cast<float>(*quality);
  } else {
    WebPConfigLosslessPreset(&config, kLosslessEffort);
    config.exact = 1;
  }

  WebPMemoryWriter bytes;
  WebPMemoryWriterInit(&bytes);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> free_bytes(&bytes, WebPMemoryWriterClear);
  WebPPicture picture;
  WebPPictureInit(&picture);
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> free_picture(&picture, WebPPictureFree);
  picture.use_argb = config.lossless;
  picture.width = image.width();
  picture.height = image.height();
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &bytes;
  const auto* const pixels = reinterpret_cast<const uint8_t*>(image.pixels().data());
  if (WebPPictureImportRGBA(&picture, pixels, 4 * image.width()) == 0) throw std::bad_alloc();
  if (WebPEncode(&config, &picture) == 0) {
    throw Error(picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW
                    ? "the picture has too much detail for a lossy WebP file; make it smaller, or lossless"
                    : "there is not enough memory to encode the picture as WebP");
  }
  return {reinterpret_cast<const char*>(bytes.mem), bytes.size};
}

}  // namespace tessera
