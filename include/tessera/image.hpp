// Pictures in memory and in files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace tessera {

/// The longest side of any picture that is rendered or read. Only files that are compared may be longer.
inline constexpr int kMaxImageSide = 16384;

/// An sRGB-encoded colour with straight alpha.
struct Rgba8 {
  uint8_t r = 0, g = 0, b = 0, a = 0;

  bool operator==(const Rgba8&) const = default;
};

/// Whole pixels, counted from the top left one.
struct Rect {
  int x = 0, y = 0, width = 0, height = 0;

  bool operator==(const Rect&) const = default;
};

namespace detail {
struct LongImage;
}

/// Pixels row by row from the top, with no padding.
class Image {
 public:
  Image() = default;
  /// Transparent black. Throws Error unless both sides are in 1..kMaxImageSide.
  Image(int width, int height);
  Image(const Image& other);
  Image(Image&& other) noexcept;
  Image& operator=(Image other) noexcept;
  ~Image() = default;

  int width() const { return width_; }
  int height() const { return height_; }
  std::span<Rgba8> pixels() { return {pixels_.get(), index(0, height_)}; }
  std::span<const Rgba8> pixels() const { return {pixels_.get(), index(0, height_)}; }
  Rgba8& at(int x, int y) { return pixels()[index(x, y)]; }
  const Rgba8& at(int x, int y) const { return pixels()[index(x, y)]; }

  bool operator==(const Image& other) const;

 private:
  friend struct detail::LongImage;

  struct Release {
    void operator()(Rgba8* pixels) const;
  };

  size_t index(int x, int y) const { return static_cast<size_t>(y) * width_ + x; }

  int width_ = 0, height_ = 0;
  std::unique_ptr<Rgba8, Release> pixels_;
};

/// Reads any supported format, told by its content. Throws Error.
Image read_image(const std::filesystem::path& file);

/// Writes the whole file or nothing, making missing folders. Throws Error.
void write_png(const std::filesystem::path& file, const Image& image);

}  // namespace tessera
