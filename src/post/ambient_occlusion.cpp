// Surfaces follow Bavoil's HBAO+ (2013): each pixel of a 4x4 block looks at other neighbours, and a blur over just such
// a block joins what they saw. So nothing is random, and no pattern is left. Points get eye-dome lighting (Boucheny,
// 2009), which needs no normals.
#include "post/ambient_occlusion.hpp"

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <vector>

#include "base/portable_math.hpp"

namespace tessera {
namespace {

constexpr int kPatternSide = 4, kPatterns = kPatternSide * kPatternSide, kTaps = 24;
constexpr float kNoDepth = std::numeric_limits<float>::infinity();

using TapPatterns = std::array<std::array<glm::ivec2, kTaps>, kPatterns>;

/// One golden-angle spiral, dealt out so that each pattern spans all of it. It is densest in the middle, where an
/// occluder matters most.
TapPatterns tap_patterns(double radius) {
  constexpr double kGoldenAngle = 137.50776405003785;
  constexpr std::array<int, kPatterns> kBayer{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  TapPatterns patterns;
  for (int pattern = 0; pattern < kPatterns; ++pattern) {
    for (int tap = 0; tap < kTaps; ++tap) {
      const double distance = 1 + (radius - 1) * (tap + (kBayer[pattern] + 0.5) / kPatterns) / kTaps;
      const auto [sin, cos] = portable::sin_cos_degrees(kGoldenAngle * tap + 360.0 * pattern / kPatterns);
      patterns[pattern][tap] = glm::round(distance * glm::dvec2(cos, sin));
    }
  }
  return patterns;
}

class Occluder {
 public:
  Occluder(const DepthImage& depths, const AmbientOcclusion& settings, ThreadPool& threads)
      : depths_(depths),
        radius_(std::max(2.0F, settings.radius * std::min(depths.width(), depths.height()))),
        patterns_(tap_patterns(radius_)),
        positions_(make_grid(depths.width(), depths.height(), threads, [&](int x, int y) {
          return depths.is_covered(x, y) ? depths.position(x, y) : glm::vec3(0, 0, kNoDepth);
        })) {}

  float depth(int x, int y) const { return positions_.at(x, y).z; }

  /// The mean of how steeply each neighbour rises over the pixel's plane. Those that are far off in depth don't count,
  /// so a thing in front casts no halo.
  float of_surface(int x, int y) const {
    constexpr float kBias = 0.15F;  // The facets of a smooth mesh bend by less.
    constexpr float kReach = 1.5F;
    const glm::vec3 here = positions_.at(x, y);
    const float per_pixel = 1 / depths_.pixel_size(here.z);
    const glm::vec3 across = glm::cross(slope(x, y, 0, 1) * per_pixel, slope(x, y, 1, 0) * per_pixel);
    const glm::vec3 normal = across / std::max(glm::length(across), 1e-20F);
    const float fading = 1 / (kReach * radius_ * kReach * radius_);
    float sum = 0;
    for (const glm::ivec2& tap : patterns_[y % kPatternSide * kPatternSide + x % kPatternSide]) {
      if (!positions_.contains(x + tap.x, y + tap.y)) continue;
      const glm::vec3 way = (positions_.at(x + tap.x, y + tap.y) - here) * per_pixel;
      const float squared = glm::dot(way, way);
      const float weight = 1 - squared * fading;
      if (weight > 0) sum += weight * std::max(0.0F, glm::dot(normal, way) / std::sqrt(squared) - kBias);
    }
    return sum / (kTaps * (1 - kBias));
  }

  /// The mean of how far the point lies behind each neighbour. Empty space counts too, which outlines the cloud.
  float of_point(int x, int y, float size) const {
    constexpr std::array<glm::vec2, 8> kAround{
        {{1, 0}, {0.7F, 0.7F}, {0, 1}, {-0.7F, 0.7F}, {-1, 0}, {-0.7F, -0.7F}, {0, -1}, {0.7F, -0.7F}}};
    constexpr float kOutline = 0.5F, kHalfWay = 5, kDarkest = 0.4F;
    const float here = depth(x, y);
    const float per_pixel = 1 / depths_.pixel_size(here);
    float sum = 0;
    for (const float distance : {std::max(1.0F, size / 2), std::max(2.0F, size * 1.5F)}) {
      for (const glm::vec2& way : kAround) {
        const glm::ivec2 tap = glm::round(way * distance);
        const float there = positions_.nearest(x + tap.x, y + tap.y).z;
        const float behind = std::max(0.0F, (here - there) * per_pixel);
        sum += there == kNoDepth ? kOutline : 1 - kHalfWay * distance / (behind + kHalfWay * distance);
      }
    }
    return kDarkest * sum / (2 * kAround.size());
  }

 private:
  /// The step to the next pixel along the surface, taken on the side where the surface goes on straightest (Wu,
  /// "Accurate Normal Reconstruction from Depth Buffer", 2020).
  glm::vec3 slope(int x, int y, int dx, int dy) const {
    const auto bend = [&](int side) {
      const float next = depths_.window_z(x + side * dx, y + side * dy);
      const float after = depths_.window_z(x + 2 * side * dx, y + 2 * side * dy);
      if (next == kClearZ) return kNoDepth;
      const float step = next - depths_.window_z(x, y);
      return std::abs(after == kClearZ ? step : after - next - step);
    };
    const float ahead = bend(1);
    const float behind = bend(-1);
    const glm::vec3 here = positions_.at(x, y);
    if (std::min(ahead, behind) == kNoDepth) return glm::vec3(dx, dy, 0) * depths_.pixel_size(here.z);
    return ahead <= behind ? positions_.at(x + dx, y + dy) - here : here - positions_.at(x - dx, y - dy);
  }

  const DepthImage& depths_;
  float radius_;
  TapPatterns patterns_;
  Grid<glm::vec3> positions_;
};

/// Weighs each of the four patterns along (dx, dy) alike, and stops where the surface does.
float blurred_along(const Grid<float>& values, const DepthImage& depths, const Grid<Receiving>& receiving, int x, int y,
                    int dx, int dy) {
  constexpr std::array<float, 4> kWeights{4, 3, 2, 1};
  constexpr float kWidestStep = 6;
  if (!receiving.at(x, y).is_surface) return values.at(x, y);
  float sum = values.at(x, y) * kWeights[0];
  float total = kWeights[0];
  for (const int side : {-1, 1}) {
    float z = depths.window_z(x, y);
    for (int step = 1; step < static_cast<int>(kWeights.size()); ++step) {
      const glm::ivec2 at(x + side * step * dx, y + side * step * dy);
      const float next = depths.window_z(at.x, at.y);
      if (!(std::abs(next - z) <= kWidestStep * depths.z_per_pixel(z)) || !receiving.at(at.x, at.y).is_surface) break;
      sum += values.at(at.x, at.y) * kWeights[step];
      total += kWeights[step];
      z = next;
    }
  }
  return sum / total;
}

}  // namespace

OcclusionMap find_occlusion(const DepthImage& depths, const Grid<Receiving>& receiving,
                            const AmbientOcclusion& settings, ThreadPool& threads) {
  constexpr float kGain = 3;  // It leaves a right-angled corner about half of its light.
  const auto each_pixel = [&](const auto& value) { return make_grid(depths.width(), depths.height(), threads, value); };
  const Occluder occluder(depths, settings, threads);
  const Grid<float> found = each_pixel([&](int x, int y) {
    const Receiving how = receiving.at(x, y);
    if (how.point_size > 0) return occluder.of_point(x, y, how.point_size);
    return how.is_surface ? occluder.of_surface(x, y) : 0;
  });
  const Grid<float> across =
      each_pixel([&](int x, int y) { return blurred_along(found, depths, receiving, x, y, 1, 0); });
  return {depths.viewport(), each_pixel([&](int x, int y) { return occluder.depth(x, y); }),
          each_pixel([&](int x, int y) {
            const float occlusion = kGain * settings.strength * blurred_along(across, depths, receiving, x, y, 0, 1);
            return 1 / (1 + occlusion * (1 + occlusion));
          })};
}

}  // namespace tessera
