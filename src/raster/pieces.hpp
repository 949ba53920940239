// What is done one primitive at a time: clipping, and turning lines and points into triangles.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "raster/screen.hpp"

namespace tessera {

struct ScreenVertex {
  Subpixel at;
  float z = 0;        ///< Window z.
  glm::vec2 lost{0};  ///< What snapping took off the position, in sub-pixels.
};

/// A corner as the kernels projected it.
struct ProjectedCorner {
  glm::vec3 position{0};  ///< In the mesh's space.
  /// Whether it lies between the planes and inside the guard band. If so it is never moved from `screen`, so a clipped
  /// triangle meets its unclipped neighbours exactly.
  bool inside = false;
  ScreenVertex screen;
};

struct Piece {
  std::array<ScreenVertex, 3> vertices;
  int32_t origin = 0;
};

/// The screen triangles that stand for one primitive.
struct Pieces {
  /// A triangle clipped by seven planes has ten corners, or a few more if rounding leaves it slightly concave.
  static constexpr int kMaxCorners = 16;

  std::array<Piece, kMaxCorners - 2> items;
  int count = 0;
};

/// Replaces `pieces`. Those of a solid triangle keep its winding, and are still to be culled and biased. Those of lines
/// and points have been through both, since it is their triangle that decides.
void cut_into_pieces(const std::array<ProjectedCorner, 3>& projected, const Geometry& geometry,
                     const Viewport& viewport, Pieces& pieces);

}  // namespace tessera
