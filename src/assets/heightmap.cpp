#include "assets/heightmap.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "assets/texture_builder.hpp"
#include "base/json_value.hpp"

namespace tessera {
namespace {

// Both encodings make one number of red, green and blue, as its bytes from the highest.
struct ElevationCode {
  double metres_at_zero, steps_a_metre;

  double metres(float code) const { return metres_at_zero + code / steps_a_metre; }
};

constexpr ElevationCode kTerrarium{-32768, 256}, kTerrainRgb{-10000, 10};
constexpr float kNoElevation = -1;

// Whether any pixel's channels differ by more than 1/32.
bool is_colored(const SampleGrid& samples) {
  bool found = false;
  for (int y = 0; samples.channels >= 3 && y < samples.height && !found; ++y) {
    samples.visit_row(y, [&found](int /*x*/, auto pixel) {
      using Sample = decltype(pixel.r);
      if constexpr (std::is_integral_v<Sample>) {
        const auto [least, most] = std::minmax({pixel.r, pixel.g, pixel.b});
        found |= most - least > std::numeric_limits<Sample>::max() / 32;
      }
    });
  }
  return found;
}

// A float holds 24 bits exactly.
Buffer<float> elevation_codes(const SampleGrid& samples) {
  if (samples.type != SampleType::uint8) throw Error("an image of encoded elevations must have 8 bits a channel");
  Buffer<float> codes(static_cast<size_t>(samples.width) * samples.height);
  for (int y = 0; y < samples.height; ++y) {
    samples.visit_row(y, [out = &codes[static_cast<size_t>(y) * samples.width]](int x, auto pixel) {
      if constexpr (std::is_same_v<decltype(pixel), Rgba8>) {
        out[x] = pixel.a == 0 ? kNoElevation : static_cast<float>(pixel.r << 16 | pixel.g << 8 | pixel.b);
      }
    });
  }
  return codes;
}

void warn_if_cut_off(const glm::dvec2& own, const glm::dvec2& shown, const WarningHandler& warn) {
  if (own.x >= shown.x && own.y <= shown.y) return;
  warn({.message = "its elevations, " + JsonValue(own).text() +
                   " in metres, pass the terrain's \"range\" and are cut off there"});
}

Buffer<float> decoded_heights(const SampleGrid& samples, const ElevationCode& encoding,
                              const std::optional<glm::dvec2>& range, const WarningHandler& warn) {
  Buffer<float> heights = elevation_codes(samples);
  float least = std::numeric_limits<float>::max(), most = kNoElevation;
  for (const float code : heights) {
    if (code != kNoElevation) least = std::min(least, code);
    most = std::max(most, code);
  }
  const glm::dvec2 own(encoding.metres(std::min(least, most)), encoding.metres(most)), shown = range.value_or(own);
  if (most != kNoElevation) warn_if_cut_off(own, shown, warn);
  for (float& height : heights) {
    const bool is_lowest = height == kNoElevation || shown.x == shown.y;
    height = is_lowest
                 ? 0
                 : static_cast<float>(std::clamp((encoding.metres(height) - shown.x) / (shown.y - shown.x), 0.0, 1.0));
  }
  return heights;
}

}  // namespace

Buffer<float> terrain_heights(const SampleGrid& samples, const HeightOptions& options, const WarningHandler& warn,
                              ThreadPool& threads, const std::optional<glm::dvec2>& elevations) {
  const HeightEncoding encoding = options.encoding.value_or(HeightEncoding::brightness);
  const std::optional<glm::dvec2>& range = options.range;
  if (range && !(range->x < range->y && std::isfinite(range->y - range->x))) throw Error("a terrain's range must rise");
  if (encoding != HeightEncoding::brightness) {
    if (samples.type == SampleType::uint8 && samples.channels < 3) {
      throw Error("the image is grey, so it holds no encoded elevations; leave out \"encoding\"");
    }
    return decoded_heights(samples, encoding == HeightEncoding::terrarium ? kTerrarium : kTerrainRgb, range, warn);
  }
  if (range && !elevations) {
    throw Error(R"(a "range" needs elevations: an "encoding" of "terrarium" or "terrain_rgb", or a TIFF of floats, )"
                "or of signed or 32-bit integers");
  }
  if (range) warn_if_cut_off(*elevations, *range, warn);
  if (!options.encoding && is_colored(samples)) {
    warn(advisory(
        {},
        "the heightmap is not grey, and its brightness is taken for height; if it is a map tile, set "
        "\"encoding\" to \"terrarium\" or \"terrain_rgb\" (Mapbox's Terrain-RGB), and else to \"brightness\""));
  }
  return heights_of(samples, threads);
}

}  // namespace tessera
