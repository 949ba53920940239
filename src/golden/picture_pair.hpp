// Two pictures of one size and depth, as the measures of their difference read them.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "image/decode.hpp"

namespace tessera {

inline constexpr int kChannels = 4;

/// What of `rect`, whose numbers may be any, lies in a picture of this size. It may be empty.
inline Rect clipped_to(const Rect& rect, int width, int height) {
  const auto clip = [](int64_t value, int end) { return static_cast<int>(std::clamp<int64_t>(value, 0, end)); };
  const int left = clip(rect.x, width), top = clip(rect.y, height);
  return {left, top, std::max(0, clip(int64_t{rect.x} + rect.width, width) - left),
          std::max(0, clip(int64_t{rect.y} + rect.height, height) - top)};
}

/// `Pixel` is Rgba8 or Rgba16.
template <typename Pixel>
struct PicturePair {
  using Channel = decltype(Pixel::a);
  static constexpr int kFull = std::numeric_limits<Channel>::max();

  /// One row of each picture, channel after channel.
  struct Rows {
    std::vector<Channel> actual, expected;
  };

  int width = 0, height = 0;
  std::span<const Pixel> actual, expected;
  std::span<const Rect> ignore;
  std::span<const bool> excused;  ///< Empty, or for each pixel whether it is ignored too.

  bool has_identical_rows(int y) const {
    return std::memcmp(row(actual, y).data(), row(expected, y).data(), width * sizeof(Pixel)) == 0;
  }

  /// Row `y` as it counts: transparent pixels are black, and ignored ones are as expected.
  void read(int y, Rows& rows) const {
    copy_visible(row(actual, y), rows.actual);
    copy_visible(row(expected, y), rows.expected);
    for (const Rect& rect : ignore) {
      const Rect area = clipped_to(rect, width, height);
      if (y < area.y || y >= area.y + area.height) continue;
      const int first = area.x * kChannels;
      std::copy_n(rows.expected.begin() + first, area.width * kChannels, rows.actual.begin() + first);
    }
    for (int x = 0; !excused.empty() && x < width; ++x) {
      if (!excused[static_cast<size_t>(y) * width + x]) continue;
      std::copy_n(&rows.expected[x * kChannels], kChannels, &rows.actual[x * kChannels]);
    }
  }

  /// Alpha is measured only if there is some: a channel that cannot differ would flatter the other three.
  int measured_channels() const {
    for (int y = 0; y < height; ++y) {
      if (!is_opaque(row(actual, y)) || !is_opaque(row(expected, y))) return kChannels;
    }
    return kChannels - 1;
  }

 private:
  std::span<const Pixel> row(std::span<const Pixel> pixels, int y) const {
    assert(y >= 0 && y < height && pixels.size() == static_cast<size_t>(width) * height);
    return pixels.subspan(static_cast<size_t>(y) * width, width);
  }

  static bool is_opaque(std::span<const Pixel> pixels) {
    Channel common_bits = kFull;
    for (const Pixel& pixel : pixels) common_bits &= pixel.a;
    return common_bits == kFull;
  }

  static void copy_visible(std::span<const Pixel> pixels, std::vector<Channel>& channels) {
    channels.resize(pixels.size() * kChannels);
    std::memcpy(channels.data(), pixels.data(), pixels.size_bytes());
    if (is_opaque(pixels)) return;
    for (size_t x = 0; x < pixels.size(); ++x) {
      if (pixels[x].a == 0) std::fill_n(&channels[x * kChannels], kChannels, Channel{0});
    }
  }
};

}  // namespace tessera
