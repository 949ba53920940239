#pragma once

#include <glm/vec3.hpp>

#include "raster/z_image.hpp"

namespace tessera {

/// A z-buffer with the lens that it was drawn through, so that its pixels are points in view space.
class DepthImage {
 public:
  DepthImage(const ZImage& z, const Lens& lens) : z_(z), viewport_(lens, z.width(), z.height()) {}

  int width() const { return z_.width(); }
  int height() const { return z_.height(); }
  const Viewport& viewport() const { return viewport_; }

  /// It is linear across a plane. Outside the image it is kClearZ, as where nothing was drawn.
  float window_z(int x, int y) const { return x >= 0 && x < width() && y >= 0 && y < height() ? z_.at(x, y) : kClearZ; }
  bool is_covered(int x, int y) const { return window_z(x, y) != kClearZ; }

  float depth_of(float z) const { return viewport_.perspective ? 1 / z : -z; }
  /// The width of a pixel at this depth, in the world's units.
  float pixel_size(float depth) const { return (viewport_.perspective ? depth : 1) / viewport_.fx; }
  /// The change of window z, from `z`, for a step in depth as long as a pixel is wide.
  float z_per_pixel(float z) const { return (viewport_.perspective ? z : 1) / viewport_.fx; }

  /// Of a covered pixel.
  glm::vec3 position(int x, int y) const {
    const float depth = depth_of(z_.at(x, y));
    const float w = viewport_.perspective ? depth : 1;
    return {(x + 0.5F - viewport_.cx) / viewport_.fx * w, (y + 0.5F - viewport_.cy) / viewport_.fy * w, depth};
  }

 private:
  const ZImage& z_;
  Viewport viewport_;
};

}  // namespace tessera
