// Pixels in the layout that their decoder left them in, so that whoever converts them copies them only once.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>

#include "tessera/image.hpp"

namespace tessera {

/// As Rgba8, out of 65535.
struct Rgba16 {
  uint16_t r = 0, g = 0, b = 0, a = 0;

  bool operator==(const Rgba16&) const = default;
};

/// Linear light: finite and never negative, with no upper limit.
struct RgbFloat {
  float r = 0, g = 0, b = 0;
};

/// As a header gives it, so it may be anything.
struct ImageSize {
  int64_t width = 0, height = 0;
};

/// The value is the size in bytes.
enum class SampleType { uint8 = 1, uint16_big_endian = 2, float32 = 4 };

struct SampleGrid {
  int width = 0, height = 0;
  int channels = 4;  ///< Grey; grey and alpha; RGB; RGBA. Floats are always RGB.
  SampleType type = SampleType::uint8;
  uint8_t* samples = nullptr;  ///< The top row's.
  size_t stride = 0;           ///< Bytes from one row to the next.
  std::shared_ptr<void> owner;

  /// Zeroed, with no padding.
  static SampleGrid allocate(int width, int height, int channels, SampleType type);
  /// For reading only, while `image` lives.
  static SampleGrid view_of(const Image& image);

  /// Shares the samples.
  SampleGrid cropped(const Rect& rect) const;

  size_t pixel_bytes() const { return channels * static_cast<size_t>(type); }
  uint8_t* row(int y) const { return samples + y * stride; }

  /// Calls `visit(x, pixel)` along row `y`, with an Rgba8, an Rgba16 or an RgbFloat according to `type`.
  template <typename Visit>
  void visit_row(int y, Visit visit) const {
    if (type == SampleType::uint8) return visit_integers<Rgba8>(y, visit);
    if (type == SampleType::uint16_big_endian) return visit_integers<Rgba16>(y, visit);
    for (int x = 0; x < width; ++x) {
      float rgb[3];
      std::memcpy(rgb, row(y) + x * sizeof(rgb), sizeof(rgb));
      visit(x, RgbFloat{rgb[0], rgb[1], rgb[2]});
    }
  }

 private:
  template <typename Pixel, typename Visit>
  void visit_integers(int y, Visit visit) const {
    switch (channels) {
      case 1: return visit_channels<Pixel, 1>(row(y), width, visit);
      case 2: return visit_channels<Pixel, 2>(row(y), width, visit);
      case 3: return visit_channels<Pixel, 3>(row(y), width, visit);
      default: return visit_channels<Pixel, 4>(row(y), width, visit);
    }
  }

  template <typename Pixel, size_t kChannels, typename Visit>
  static void visit_channels(const uint8_t* bytes, int count, Visit visit) {
    using Sample = decltype(Pixel::r);
    for (int x = 0; x < count; ++x, bytes += kChannels * sizeof(Sample)) {
      const auto sample = [bytes](size_t i) {
        return static_cast<Sample>(sizeof(Sample) == 1 ? bytes[i] : bytes[2 * i] << 8 | bytes[2 * i + 1]);
      };
      const Sample alpha = kChannels % 2 == 0 ? sample(kChannels - 1) : std::numeric_limits<Sample>::max();
      visit(x, Pixel{sample(0), sample(kChannels < 3 ? 0 : 1), sample(kChannels < 3 ? 0 : 2), alpha});
    }
  }
};

/// Rec. 709 luma in 0..1, of the values as they are stored. Exact for greys.
template <typename Pixel>
float brightness(Pixel pixel) {
  constexpr double kWhite = 10000.0 * std::numeric_limits<decltype(Pixel::r)>::max();
  return static_cast<float>((2126 * pixel.r + 7152 * pixel.g + 722 * pixel.b) * (1 / kWhite));
}

inline float brightness(RgbFloat pixel) {
  const double luma = 0.2126 * pixel.r + 0.7152 * pixel.g + 0.0722 * pixel.b;
  return luma < 1 ? static_cast<float>(luma) : 1;
}

}  // namespace tessera
