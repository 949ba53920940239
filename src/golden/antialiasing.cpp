// However an edge is sampled, a pixel gets a mix of the colours around it. So a different pixel is excused unless it,
// or a pixel next to it, shows one of three things that no sampling brings about:
//
//   a stray   a colour far outside those around it in the other picture, which has no edge there to speak of
//   a patch   2x2 pixels whose colours are all well outside those, since an edge disturbs a strip one pixel wide
//   a shift   a sharp edge that lies a whole pixel further on, since sampling moves one by half of that at most
//
// docs/comparing.md has the formulas, and bench/antialiasing.py measures how well they do.
#include "golden/antialiasing.hpp"

#include <array>
#include <glm/common.hpp>
#include <glm/vec4.hpp>

namespace tessera {
namespace {

constexpr int kAntialiasingBandRows = 16;

// A thin line that covers a fifth of its pixels is five times as strong where it is sampled at one point.
constexpr float kStrayContrasts = 4, kStrayLevels = 4;
constexpr float kPatchContrasts = 0.5F, kPatchLevels = 1;
constexpr float kShiftLevels = 8, kShiftUnevenness = 1.0F / 32;
constexpr float kDetailImbalance = 0.8F, kDetailStrength = 0.7F;

enum Sign : uint8_t { kStray = 1, kLoneStray = 2, kPatch = 4, kShift = 8 };

float largest_channel(const glm::vec4& color) { return std::max({color.r, color.g, color.b, color.a}); }
float colour_gap(const glm::vec4& a, const glm::vec4& b) { return largest_channel(glm::abs(a - b)); }

/// One picture in levels, with its colours multiplied by alpha. Its border goes on for ever.
template <typename Pixel>
struct LevelPicture {
  struct Range {
    glm::vec4 low, high;
  };

  std::span<const Pixel> pixels;
  glm::ivec2 size;

  glm::vec4 at(const glm::ivec2& place) const {
    constexpr float kFull = PicturePair<Pixel>::kFull;
    const size_t x = std::clamp(place.x, 0, size.x - 1), y = std::clamp(place.y, 0, size.y - 1);
    const Pixel& pixel = pixels[y * size.x + x];
    return glm::vec4(pixel.r, pixel.g, pixel.b, kFull) / (kFull / 255) * (pixel.a / kFull);
  }

  Range range(const glm::ivec2& middle, int radius) const {
    Range found{at(middle), at(middle)};
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) {
        const glm::vec4 color = at(middle + glm::ivec2(x, y));
        found = {glm::min(found.low, color), glm::max(found.high, color)};
      }
    }
    return found;
  }

  float contrast(const glm::ivec2& middle, int radius) const {
    const Range found = range(middle, radius);
    return largest_channel(found.high - found.low);
  }

  /// How far `color` lies outside the colours of the 3x3 pixels.
  glm::vec4 excess(const glm::ivec2& middle, const glm::vec4& color) const {
    const Range found = range(middle, 1);
    return glm::max(color - found.high, found.low - color);
  }
};

template <typename Pixel>
struct SignFinder {
  LevelPicture<Pixel> a, b;
  float tolerance = 0;

  uint8_t signs_at(const glm::ivec2& place) const {
    const uint8_t shift = is_shift(place) ? kShift : 0;
    const glm::vec4 excesses = glm::max(a.excess(place, b.at(place)), b.excess(place, a.at(place)));
    const float excess = largest_channel(excesses) - tolerance;
    if (excess <= 0) return shift;
    const float first = a.contrast(place, 2), second = b.contrast(place, 2);
    const float calmer = std::min(first, second), livelier = std::max(first, second);
    if (livelier == 0) return kLoneStray;
    if (excess <= kPatchLevels + kPatchContrasts * calmer) return shift;
    if (excess < kDetailStrength * livelier && is_balanced(place, excesses)) return shift;

    const auto strays_from = [&](float contrast) { return excess > kStrayLevels + kStrayContrasts * contrast; };
    if (!strays_from(calmer)) return shift | kPatch;
    // A single sample may find a crack or a glint a little way from any edge that the other picture shows.
    return kPatch | (strays_from(std::min(a.contrast(place, 4), b.contrast(place, 4))) ? kLoneStray : kStray);
  }

  // Finer sampling brings out a texture's detail, which is as often lighter as darker. Squares stand for linear light.
  bool is_balanced(const glm::ivec2& middle, const glm::vec4& excesses) const {
    int channel = 0;
    while (excesses[channel] != largest_channel(excesses)) ++channel;
    float sum = 0, unsigned_sum = 0;
    for (int i = 0; i < 25; ++i) {
      const glm::ivec2 place = middle + glm::ivec2(i % 5, i / 5) - 2;
      const float one = a.at(place)[channel], other = b.at(place)[channel];
      sum += one * one - other * other;
      unsigned_sum += std::abs(one * one - other * other);
    }
    return std::abs(sum) < kDetailImbalance * unsigned_sum;
  }

  bool is_shift(const glm::ivec2& place) const {
    const glm::vec4 one = a.at(place), other = b.at(place);
    const float gap = colour_gap(one, other);
    if (gap <= kShiftLevels + tolerance) return false;
    const auto both_show = [&](const glm::ivec2& beside, const glm::vec4& color) {
      return std::max(colour_gap(a.at(beside), color), colour_gap(b.at(beside), color)) <= kShiftUnevenness * gap;
    };
    return std::ranges::any_of(std::array<glm::ivec2, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, [&](const auto& step) {
      return both_show(place + step, one) && both_show(place - step, other);
    });
  }
};

/// A byte for each pixel, and 0 outside the picture.
struct BytePicture {
  glm::ivec2 size;
  Buffer<uint8_t> bytes{static_cast<size_t>(size.x) * size.y};

  /// How many of the `side` x `side` pixels from `corner` on have any of `bits`.
  int count(const glm::ivec2& corner, int side, uint8_t bits) const {
    int found = 0;
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + side, size.y); ++y) {
      for (int x = std::max(corner.x, 0); x < std::min(corner.x + side, size.x); ++x) {
        found += int{(bytes[static_cast<size_t>(y) * size.x + x] & bits) != 0};
      }
    }
    return found;
  }
};

bool signs_add_up(const BytePicture& signs, const glm::ivec2& place, uint8_t own) {
  if ((own & kLoneStray) != 0) return true;
  if ((own & kStray) != 0 && signs.count(place - 1, 3, kStray | kLoneStray) >= 2) return true;
  if ((own & kShift) != 0 && signs.count(place - 1, 3, kShift) >= 3) return true;
  for (int i = 0; (own & kPatch) != 0 && i < 4; ++i) {
    if (signs.count(place - glm::ivec2(i % 2, i / 2), 2, kPatch) == 4) return true;
  }
  return false;
}

template <typename Pixel>
Buffer<bool> excused_pixels(const PicturePair<Pixel>& pair, std::span<const PixelVerdict> verdicts, double levels,
                            ThreadPool& threads) {
  const glm::ivec2 size(pair.width, pair.height);
  const auto for_each_different = [&](const auto& visit) {
    threads.for_each((size.y + kAntialiasingBandRows - 1) / kAntialiasingBandRows, [&](size_t band, int) {
      const int top = static_cast<int>(band) * kAntialiasingBandRows;
      for (int y = top; y < std::min(top + kAntialiasingBandRows, size.y); ++y) {
        for (int x = 0; x < size.x; ++x) {
          const size_t index = static_cast<size_t>(y) * size.x + x;
          if (verdicts[index] == PixelVerdict::different) visit(glm::ivec2(x, y), index);
        }
      }
    });
  };
  const SignFinder<Pixel> finder{{pair.actual, size}, {pair.expected, size}, static_cast<float>(levels)};
  BytePicture signs{size}, proven{size};
  Buffer<bool> excused(verdicts.size());
  for_each_different([&](const glm::ivec2& place, size_t i) { signs.bytes[i] = finder.signs_at(place); });
  for_each_different(
      [&](const glm::ivec2& place, size_t i) { proven.bytes[i] = signs_add_up(signs, place, signs.bytes[i]); });
  for_each_different([&](const glm::ivec2& place, size_t i) { excused[i] = proven.count(place - 1, 3, 1) == 0; });
  return excused;
}

}  // namespace

Buffer<bool> find_antialiasing(const PicturePair<Rgba8>& pair, std::span<const PixelVerdict> verdicts, double levels,
                               ThreadPool& threads) {
  return excused_pixels(pair, verdicts, levels, threads);
}

Buffer<bool> find_antialiasing(const PicturePair<Rgba16>& pair, std::span<const PixelVerdict> verdicts, double levels,
                               ThreadPool& threads) {
  return excused_pixels(pair, verdicts, levels, threads);
}

}  // namespace tessera
