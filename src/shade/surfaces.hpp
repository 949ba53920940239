// Interpolation. A surface is a primitive that is set up for shading: each varying, over the view depth, is a plane in
// the coordinates of the pixel's ray. The planes come from the primitive itself, so neither snapping nor clipping
// disturbs them.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "raster/primitives.hpp"
#include "shade/corners.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Surfaces are set up sixteen at a time. A surface's number is the place of its first plane, and the others follow
/// sixteen apart.
class Surfaces {
 public:
  static constexpr int32_t kSky = 0;

  /// Forgets all but the sky.
  void reset(const Viewport& viewport);

  /// Returns the number of lane 0's surface.
  int32_t add(const Geometry& geometry, const Shader& shader, const PrimitiveLanes& lanes);
  /// The number of another lane's. This order is the one that a transposition leaves them in.
  static constexpr int32_t in_lane(int32_t first, int lane) { return first + (lane & 3) * 4 + (lane >> 2); }

  const Shader& shader(int32_t surface) const { return run_of(surface).shader; }

  /// Fills `out` for the block whose top left pixel is `corner`, from one surface. It is good for kBatchSize calls.
  TESSERA_LANEWISE void interpolate(int32_t surface, glm::ivec2 corner, Fragments& out) {
    if (surface != spread_surface_) spread(surface);
    aim(corner, out);
  }
  /// The same from a surface for each lane. It takes those of `wanted` that share the first one's shader, and returns
  /// them.
  LaneBits interpolate(const Ints& surfaces, LaneBits wanted, glm::ivec2 corner, Fragments& out);

 private:
  /// Surfaces that follow one another and share a shader.
  struct Run {
    Shader shader;
    int plane_count = 0;
    int32_t begin = 0, end = 0;
  };

  const Run& run_of(int32_t surface) const { return runs_[run_index_[surface / kLanes]]; }

  /// Moves on to the next slot, and gives all of its lanes the planes of one surface.
  void spread(int32_t surface);
  Plane* next_slot() { return slots_[slot_ = (slot_ + 1) % kBatchSize]; }

  TESSERA_LANEWISE void aim(glm::ivec2 corner, Fragments& out) const {
    out.ray_x = (to_floats(lane_column() + corner.x) + center_offset_.x) * pixel_size_.x;
    out.ray_y = (to_floats(lane_row() + corner.y) + center_offset_.y) * pixel_size_.y;
    out.planes = slots_[slot_];
    out.w = divides_ ? 1.0F / out.at(out.planes[0]) : Floats(1.0F);
  }

  /// The planes of the latest fragments, each pixel's in its own lane. Blocks of one surface share a slot.
  Plane slots_[kBatchSize][1 + kMaxVaryings];
  unsigned slot_ = 0;
  int32_t spread_surface_ = -1;  ///< The one that fills the current slot, if one does.
  bool divides_ = false;         ///< Whether the current slot's w is needed and may differ from 1.

  glm::vec2 center_offset_{0}, pixel_size_{1};
  const Viewport* viewport_ = nullptr;
  std::vector<Run> runs_;
  // These two only ever grow.
  std::vector<uint32_t> run_index_;  ///< By sixteens of planes.
  std::vector<glm::vec4> planes_;    ///< Each is padded to one load.
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
