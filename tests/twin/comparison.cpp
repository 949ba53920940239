#include "twin/comparison.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <sstream>

#include "twin/rasterizer.hpp"

namespace tessera::twin {
namespace {

// Half a level for rounding, and the error of the pipeline's sRGB curve.
constexpr double kLevelSlack = 0.54;

bool same_bits(float a, float b) { return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b); }

std::string describe(const glm::dvec4& levels, const Visible& visible, float depth) {
  std::ostringstream text;
  text << "colour " << levels.r << " " << levels.g << " " << levels.b << " " << levels.a << ", draw "
       << static_cast<int32_t>(visible.draw) << ", primitive " << visible.primitive << ", corner " << +visible.corner
       << (visible.back_face ? ", back" : ", front") << ", depth " << std::hexfloat << depth;
  return text.str();
}

std::string describe(const Output& output, size_t i) {
  const Rgba8 color = output.color.pixels()[i];
  return describe({color.r, color.g, color.b, color.a}, output.visible[i], output.depth[i]);
}

std::string mismatch(const Output& output, size_t i, const std::string& expected) {
  const size_t width = output.color.width();
  return "pixel (" + std::to_string(i % width) + ", " + std::to_string(i / width) + ") has " + describe(output, i) +
         "; expected " + expected;
}

// Straight sRGB.
glm::dvec4 levels_of(const glm::dvec3& premultiplied, double alpha) {
  const glm::dvec3 color = glm::clamp(premultiplied / std::max(alpha, 1e-9), 0.0, 1.0);
  return {srgb_level(color.r), srgb_level(color.g), srgb_level(color.b), alpha * 255};
}

bool is_between(Rgba8 color, glm::dvec4 low, glm::dvec4 high, double slack) {
  low -= slack;
  high += slack;
  if (color.a == 0) return color == Rgba8{} && low.a * 255 <= kLevelSlack;
  const glm::dvec4 least(glm::dvec3(levels_of(low, std::min(high.a, 1.0))), low.a * 255);
  const glm::dvec4 most(glm::dvec3(levels_of(high, low.a)), high.a * 255);
  const glm::dvec4 levels(color.r, color.g, color.b, color.a);
  return glm::clamp(levels, least - kLevelSlack, most + kLevelSlack) == levels;
}

bool has_coverage_of(const Pixel& pixel, const Output& output, size_t i) {
  return pixel.visible == output.visible[i] && same_bits(pixel.depth, output.depth[i]);
}

bool rounding_explains(const Pass& pass, const Output& output, size_t i, double slack) {
  const Rect area{static_cast<int>(i % pass.width), static_cast<int>(i / pass.width), 1, 1};
  glm::dvec4 low(1);
  glm::dvec4 high(0);
  bool same_coverage = false;
  for (int choice = 0; choice < 16; ++choice) {
    const auto sign = [choice](int bit) { return (choice >> bit & 1) != 0 ? 1.0 : -1.0; };
    const glm::dvec2 diagonal(sign(0), sign(1));
    // A line along the border of a texel has the same uv wherever it is shaded, so that needs a nudge of its own.
    const Nudge nudge{diagonal * (choice < 8 ? 1.0 / 512 : 0), diagonal * (choice < 8 ? 0 : 2e-5), sign(2) * slack};
    const Pixel center = draw(pass, 1, area, nudge)[0];
    const Pixel mean = pass.samples == 1 ? center : draw(pass, pass.samples, area, nudge)[0];
    if (center.unspecified || mean.unspecified) return true;
    same_coverage = same_coverage || has_coverage_of(center, output, i);
    low = glm::min(low, mean.color);
    high = glm::max(high, mean.color);
  }
  return same_coverage && is_between(output.color.pixels()[i], low, high, slack);
}

}  // namespace

double srgb_level(double linear) {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

std::string coverage_fault(const Pass& pass, const Output& output) {
  const std::vector<Pixel> pixels = draw(pass, 1, {0, 0, pass.width, pass.height});
  for (size_t i = 0; i < pixels.size(); ++i) {
    if (has_coverage_of(pixels[i], output, i)) continue;
    return mismatch(output, i, describe(levels_of(pixels[i].color, 1), pixels[i].visible, pixels[i].depth));
  }
  return "";
}

std::string fault_against_twin(const Pass& pass, const Output& output, double slack) {
  const Rect area{0, 0, pass.width, pass.height};
  const std::vector<Pixel> centers = draw(pass, 1, area);
  const std::vector<Pixel> means = pass.samples == 1 ? centers : draw(pass, pass.samples, area);
  size_t excuses = (centers.size() + 49) / 50;
  for (size_t i = 0; i < centers.size(); ++i) {
    const glm::dvec4& color = means[i].color;
    if (has_coverage_of(centers[i], output, i) && is_between(output.color.pixels()[i], color, color, slack)) continue;
    if (excuses == 0 || !rounding_explains(pass, output, i, slack)) {
      return mismatch(output, i, describe(levels_of(color, color.a), centers[i].visible, centers[i].depth)) +
             (excuses == 0 ? " (too many pixels are in doubt)" : "");
    }
    --excuses;
  }
  return "";
}

std::string difference(const Output& a, const Output& b) {
  for (size_t i = 0; i < a.depth.size(); ++i) {
    const bool same_color = a.color.pixels()[i] == b.color.pixels()[i];
    if (!same_color || a.visible[i] != b.visible[i] || !same_bits(a.depth[i], b.depth[i])) {
      return mismatch(a, i, describe(b, i));
    }
  }
  return "";
}

}  // namespace tessera::twin
