// The range of each number in a scene. The file reader, the schema and the checks of rules.hpp all take it from here.
#pragma once

#include <limits>

#include "tessera/scene.hpp"

namespace tessera {

/// No number in a scene may be larger, so that it still fits a float once it is taken to view space.
inline constexpr double kMaxMagnitude = 1e30;
/// A written number that must be positive is at least this, so that it stays positive as a float.
inline constexpr double kLeastPositive = 1e-30;

struct Range {
  double least = -kMaxMagnitude, most = kMaxMagnitude;
  bool open_below = false, open_above = false;

  /// False for NaN.
  constexpr bool contains(double value) const {
    return (open_below ? value > least : value >= least) && (open_above ? value < most : value <= most);
  }
};

/// A number that is typed outside its meaning, such as a colour of 255, is a slip. One that a program computes, such as
/// a colour brighter than white, is not. So a rule has two ranges, which are the same unless it says otherwise.
struct Rule {
  Range written;             ///< What a scene file may say.
  Range drawable = written;  ///< What any scene must keep to, however it was made.
};

constexpr bool is_sample_count(double count) { return count == 1 || count == 4; }

namespace rule {

inline constexpr Range kAnyNumber, kFraction{0, 1}, kNotNegative{.least = 0}, kPositive{.least = 0, .open_below = true};
inline constexpr double kLargestInt = std::numeric_limits<int>::max();

// The picture.
inline constexpr Rule kImageSide{{1, kMaxImageSide}};
inline constexpr Rule kExposure{kNotNegative};
inline constexpr Rule kColorChannel{kFraction, kAnyNumber};
inline constexpr Rule kSupersample{{1, kMaxSupersample}};
inline constexpr Rule kOcclusionRadius{{0, 1, true}};
inline constexpr Rule kEffectStrength{{0, 10}};
inline constexpr Rule kEdgeWidth{{0, 16, true}};
inline constexpr Rule kCreaseAngle{{0, 180}};

// Cameras.
inline constexpr Rule kFov{{0, 180, true, true}, {1e-9, 180, false, true}};
inline constexpr Rule kViewHeight{kPositive, {.least = 1 / kMaxMagnitude}};
inline constexpr Rule kPerspectivePlane{{.least = kLeastPositive}, kNotNegative};
inline constexpr Rule kFocalLength{kPositive};
inline constexpr Rule kCalibratedSide{{1, kLargestInt}};

// Lights.
inline constexpr Rule kIntensity{kNotNegative, kAnyNumber};
inline constexpr Rule kLightRange{kPositive};
inline constexpr Rule kInnerAngle{{0, 180}};
inline constexpr Rule kOuterAngle{{0, 180, true}, {0, 180}};
inline constexpr Rule kShadowSize{{kMinShadowSize, kMaxShadowSize}};

// Materials, textures and the rasterizer's state.
inline constexpr Rule kAlpha{kFraction, kAnyNumber};
inline constexpr Rule kShininess{kNotNegative};
inline constexpr Rule kPbrFactor{kFraction, kAnyNumber};
inline constexpr Rule kIor{{.least = 1}};
inline constexpr Rule kThickness{kNotNegative};
inline constexpr Rule kAttenuationDistance{{.least = kLeastPositive}, kPositive};
inline constexpr Rule kAnisotropy{{1, 16}};
inline constexpr Rule kUvSet{{0, 1}};
inline constexpr Rule kStrokeSize{{0, kMaxStrokeSize, true}};

// Meshes, sprites and queues.
inline constexpr Rule kSegments{{kMinSegments, kMaxSegments}};
inline constexpr Rule kFit{kPositive};
inline constexpr Rule kVertexIndex{{0, kLargestInt}};
inline constexpr Rule kTerrainSide{{.least = kLeastPositive}, kAnyNumber};
inline constexpr Rule kSpriteSide{kNotNegative, kAnyNumber};
inline constexpr Rule kFontSize{{0, 1024, true}, {0, 4096}};
inline constexpr Rule kClassId{{0, kMaxObjects}};  // As much as a PNG of ids holds.
inline constexpr Rule kPriority{{-kLargestInt - 1, kLargestInt}};

// Levels.
inline constexpr Rule kPortalDepth{{0, 64}};
inline constexpr Rule kCascades{{1, 4}};
inline constexpr Rule kShadowDistance{{.least = kLeastPositive}};
inline constexpr Rule kFogDensity{kNotNegative};

// A scene's test.
inline constexpr Rule kTolerance{{0, 255}};
inline constexpr Rule kPixelCount{{0, kLargestInt}};
inline constexpr Rule kPercentage{{0, 100}};
inline constexpr Rule kRectNumber{{-kMaxImageSide, kMaxImageSide}};
inline constexpr Rule kPixelCoordinate{{0, kMaxImageSide - 1}};

}  // namespace rule
}  // namespace tessera
