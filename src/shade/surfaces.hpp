// Interpolation. A surface is a primitive that is set up for shading: each varying, over the view depth, is a plane in
// the coordinates of the pixel's ray. The planes come from the primitive itself, so neither snapping nor clipping
// disturbs them.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "shade/corners.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// x * ray_x + y * ray_y + z.
using Plane = Vec3;

/// Surfaces are set up in groups of sixteen, and are numbered 16 * group + lane.
class Surfaces {
 public:
  static constexpr int32_t kSky = 0;

  /// Forgets all but the sky.
  void reset(const Viewport& viewport);

  /// Returns the number of lane 0's surface.
  int32_t add(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes);

  const Shader& shader(int32_t surface) const { return groups_[surface / kLanes].shader; }

  /// Fills `out` for the block whose top left pixel is `corner`, from one surface.
  void interpolate(int32_t surface, glm::ivec2 corner, Fragments& out) const;
  /// The same from a surface for each lane. It takes those of `wanted` that share the first one's shader, and returns
  /// them.
  LaneBits interpolate(const Ints& surfaces, LaneBits wanted, glm::ivec2 corner, Fragments& out) const;

 private:
  struct Group {
    Shader shader;
    uint32_t first_plane = 0;
    int plane_count = 0;
  };

  const Viewport* viewport_ = nullptr;
  std::vector<Group> groups_;
  std::vector<Plane> planes_;  ///< Only ever grows.
  size_t planes_used_ = 0;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
