// The rasterizer's grids: sub-pixels, samples, blocks and tiles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "raster/geometry.hpp"
#include "tessera/image.hpp"

namespace tessera {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

/// A block is 4x4 pixels, row by row, and a patch is 4x4 blocks. The size of a tile changes no pixel.
inline constexpr int kBlockSide = 4;
inline constexpr int kTileBits = 6;
inline constexpr int kTileSide = 1 << kTileBits;
inline constexpr int kBlocksPerRow = kTileSide / kBlockSide;
inline constexpr int kBlocksPerTile = kBlocksPerRow * kBlocksPerRow;
inline constexpr int kPatchSide = kBlockSide * kBlockSide;
inline constexpr int kPatchesPerRow = kTileSide / kPatchSide;

/// A triangle is clipped only if it reaches further than this many pixels from the middle of the picture. With a clip a
/// little further out and the widest stroke added, a side is still under 2^23 sub-pixels, which keeps edges in 32 bits.
inline constexpr int kGuardBand = 15000;

struct Subpixel {
  int32_t x = 0, y = 0;
};

inline constexpr int kMaxSamples = 4;

/// From the pixel's top left corner.
constexpr Subpixel sample_position(int samples, int sample) {
  constexpr std::array<Subpixel, kMaxSamples> kEighths{{{3, 1}, {7, 3}, {1, 5}, {5, 7}}};
  const Subpixel eighths = samples == 1 ? Subpixel{4, 4} : kEighths[sample];
  return {eighths.x * kSubpixels / 8, eighths.y * kSubpixels / 8};
}

/// A lens on a picture, in the single precision that the kernels work in.
struct Viewport {
  Viewport() = default;
  Viewport(const Lens& lens, int width, int height);

  bool perspective = true;
  float fx = 1, fy = 1, cx = 0, cy = 0;
  Subpixel middle;  ///< Of the picture, and so of the guard band.
  /// The lens's planes, and the bounds that are left with a depth clamp. All are finite.
  float near = 0, far = 0, nearest = 0, farthest = 0;
  /// 2^-24 of the window's depth range as a difference of window z, or 0 if a bias is relative to the view depth.
  float bias_unit = 0;
  std::optional<glm::vec4> clip_plane;

  /// What the z-buffer holds for a view depth. It is reversed z: linear across the picture, and greater is nearer.
  float window_z(double depth) const { return static_cast<float>(perspective ? 1 / depth : -depth); }
  float front_plane(const Geometry& geometry) const { return geometry.depth_clamp ? nearest : near; }
  float back_plane(const Geometry& geometry) const { return geometry.depth_clamp ? farthest : far; }
};

/// A depth bias, as what it does to window z: z * scale + offset + per_slope * max(|dz/dx|, |dz/dy|).
struct ZBias {
  ZBias(const DepthBias& bias, const Viewport& viewport);

  float scale = 1, offset = 0, per_slope = 0;
};

/// What a screen triangle was made from, in a primitive's terms. Shading needs it to interpolate.
namespace origin {
inline constexpr int32_t kCornerMask = 3;  ///< The corner of a point, or where a line starts.
inline constexpr int32_t kSteep = 4;       ///< A line that runs further down than across.
inline constexpr int32_t kBackFace = 8;
}  // namespace origin

/// How a draw's primitives come out: `fill`, unless they are lines or points to begin with.
inline Fill effective_fill(const Geometry& geometry) {
  if (geometry.part->topology == Topology::points || geometry.fill == Fill::point) return Fill::point;
  return geometry.part->topology == Topology::lines ? Fill::wireframe : geometry.fill;
}

/// Whether its points are octagons. Smaller ones would show no more than squares do.
inline bool has_round_points(const Geometry& geometry) { return geometry.round_points && geometry.point_size >= 3; }

/// How far a draw's lines or points reach beyond their vertices, in pixels.
inline float stroke_reach(const Geometry& geometry) {
  const Fill fill = effective_fill(geometry);
  return fill == Fill::solid ? 0 : (fill == Fill::point ? geometry.point_size : geometry.line_width) / 2;
}

/// The same as they are drawn: in whole sub-pixels, and at least one.
inline int32_t stroke_subpixels(const Geometry& geometry) {
  return std::max(1, static_cast<int32_t>(std::lround(stroke_reach(geometry) * kSubpixels)));
}

}  // namespace tessera
