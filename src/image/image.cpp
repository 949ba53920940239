#include "tessera/image.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "base/memory.hpp"
#include "image/long_image.hpp"
#include "tessera/error.hpp"

namespace tessera {

struct detail::LongImage {
  static Image make(int width, int height) {
    Image image;
    image.width_ = width;
    image.height_ = height;
    image.pixels_.reset(static_cast<Rgba8*>(allocate_buffer(image.index(0, height) * sizeof(Rgba8))));
    return image;
  }
};

Image make_long_image(int width, int height) {
  if (std::min(width, height) < 1 || !fits_long_image(width, height)) {
    throw Error("a picture cannot be " + std::to_string(width) + "x" + std::to_string(height));
  }
  return detail::LongImage::make(width, height);
}

Image::Image(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw Error("a picture cannot be " + std::to_string(width) + "x" + std::to_string(height) +
                "; each side must be 1 to " + std::to_string(kMaxImageSide) + " pixels");
  }
  *this = make_long_image(width, height);
}

Image::Image(const Image& other) {
  if (other.pixels().empty()) return;
  *this = make_long_image(other.width_, other.height_);
  std::ranges::copy(other.pixels(), pixels_.get());
}

Image::Image(Image&& other) noexcept
    : width_(std::exchange(other.width_, 0)),
      height_(std::exchange(other.height_, 0)),
      pixels_(std::move(other.pixels_)) {}

Image& Image::operator=(Image other) noexcept {
  std::swap(width_, other.width_);
  std::swap(height_, other.height_);
  std::swap(pixels_, other.pixels_);
  return *this;
}

bool Image::operator==(const Image& other) const {
  if (width_ != other.width_ || height_ != other.height_) return false;
  return pixels().empty() || std::memcmp(pixels_.get(), other.pixels_.get(), pixels().size_bytes()) == 0;
}

void Image::Release::operator()(Rgba8* pixels) const { release_buffer(pixels); }

}  // namespace tessera
