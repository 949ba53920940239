// Setting up the edges and depth planes of triangles for one tile, a register at a time.
//
// The edge functions are Pineda's ("A Parallel Algorithm for Polygon Rasterization", 1988). For the edge from vertex v
// to the next, E(p) = a (p.x - v.x) + b (p.y - v.y), where (a, b) is the edge turned to point into the triangle.
// Vertices and samples lie on a grid of 1/256 pixel, so E is an exact integer.
#pragma once

#include "raster/projection.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The tile that a draw is being rasterized in.
struct TileView {
  const Viewport* viewport;
  Rect scissor;  ///< The pixels of the tile that are wanted.

  int left() const { return scissor.x & -kTileSide; }
  int top() const { return scissor.y & -kTileSide; }
};

/// Up to sixteen triangles of one draw, set up for one tile.
template <int kSamples>
struct TileTriangles {
  Wide<int32_t> primitive, origin;
  Wide<int32_t> left, top, right, bottom;  ///< Blocks, from the tile's corner. Both ends belong to the box.
  /// A sample is covered where `start + a * columns + b * rows` is at least 0 for all three edges, with columns and
  /// rows of pixels counted from the first block. `start` is E / 256.
  Wide<int32_t> a[3], b[3], start[kSamples][3];
  Wide<int32_t> ab[3];  ///< Of small triangles: a and b as halves of one word.
  /// Window z is `z + (dz_dx * dx + dz_dy * dy)`, (dx, dy) pixels from the first vertex. It is never stepped from pixel
  /// to pixel, so it doesn't depend on where tiles fall.
  Wide<float> z, dz_dx, dz_dy;
  Wide<float> dx, dy;  ///< Of the first block's first sample. Adding whole pixels to them is exact.
  /// Of a small triangle, a bit for each of the 4x4 blocks from its first that it may touch. 0 for any other.
  uint16_t touched[kWide];
  WideBits lanes;  ///< Those that may cover something.
  WideBits small;
  WideBits slivers;  ///< Not small, but too thin to cover a block.
};

/// The edges of a register's worth of triangles.
template <int kSamples>
struct Edges {
  Ints a[3], b[3], ab[3], start[kSamples][3];
};

/// A triangle is narrow if its box is under 64 pixels a side. Its a, b and p - v then fit 16 bits, and E fits 32.
inline constexpr int kNarrowSubpixels = 1 << 14;

/// E / 256 at the sample (x, y) from the edge's first vertex, for a triangle of any size. E itself takes 47 bits. Whole
/// pixels change it by multiples of 256, so its low eight bits never matter to the sign, and splitting x and y into
/// whole pixels and the rest drops them without overflow.
TESSERA_LANEWISE Ints wide_edge_at(const Ints& a, const Ints& b, const Ints& bias, const Ints& x, const Ints& y) {
  const Ints columns = shift_right<kSubpixelBits>(x + kSubpixels / 2);
  const Ints rows = shift_right<kSubpixelBits>(y + kSubpixels / 2);
  const Ints rest = a * (x - shift_left<kSubpixelBits>(columns)) + b * (y - shift_left<kSubpixelBits>(rows));
  const Ints exact = a * columns + b * rows + shift_right<kSubpixelBits>(rest + bias);
  // An edge too far away to fit has one sign over the whole tile, and only that sign is kept.
  const Floats estimate = to_floats(a) * to_floats(columns) + to_floats(b) * to_floats(rows);
  return select(abs(estimate) < 0x1p30F, exact, select(estimate > 0.0F, Ints(1 << 30), Ints(-(1 << 30))));
}

/// (`first_x`, `first_y`) is the corner of each triangle's first block.
template <int kSamples>
TESSERA_LANEWISE void set_up_edges(const ScreenTriangles& t, const Mask& clockwise, bool all_narrow,
                                   const Ints& first_x, const Ints& first_y, Edges<kSamples>& out) {
#pragma GCC unroll 3
  for (int edge = 0; edge < 3; ++edge) {
    const int next = (edge + 1) % 3;
    const Ints a = select(clockwise, t.y[edge] - t.y[next], t.y[next] - t.y[edge]);
    const Ints b = select(clockwise, t.x[next] - t.x[edge], t.x[edge] - t.x[next]);
    // The top-left rule: a sample on the edge is inside only if the inside lies to its right or, if it is level, below.
    const Ints bias = select((a > 0) | (equal(a, 0) & (b > 0)), Ints(0), Ints(-1));
    const Ints x = first_x - t.x[edge];
    const Ints y = first_y - t.y[edge];
    out.a[edge] = a;
    out.b[edge] = b;
    out.ab[edge] = pack_halves(a, b);
    const Ints at_corner = dot_halves(out.ab[edge], pack_halves(x, y)) + bias;
#pragma GCC unroll 4
    for (int s = 0; s < kSamples; ++s) {
      const Subpixel at = sample_position(kSamples, s);
      out.start[s][edge] = all_narrow
                               ? shift_right<kSubpixelBits>(at_corner + dot_halves(out.ab[edge], at.x | at.y << 16))
                               : wide_edge_at(a, b, bias, x + at.x, y + at.y);
    }
  }
}

struct DepthPlane {
  Floats z, dz_dx, dz_dy;
};

/// Window z is linear on the screen (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates",
/// 1997). With the sides (x1, y1, z1) and (x2, y2, z2) from the first vertex, Cramer's rule gives
///
///     dz/dx = (z1 y2 - z2 y1) / A     dz/dy = (z2 x1 - z1 x2) / A     where A = x1 y2 - x2 y1.
///
/// The plane goes through the vertices as they were before snapping, so that triangles in one plane agree on its depth:
/// each side gets back what it lost, and A grows by `lost_area`. A sliver whose area snapping has changed by half keeps
/// the snapped vertices, or its depth could be far out.
TESSERA_LANEWISE DepthPlane fit_depth_plane(const ScreenTriangles& t, const Floats& area) {
  const Vec3 side1{to_floats(t.x[1] - t.x[0]), to_floats(t.y[1] - t.y[0]), t.z[1] - t.z[0]};
  const Vec3 side2{to_floats(t.x[2] - t.x[0]), to_floats(t.y[2] - t.y[0]), t.z[2] - t.z[0]};
  const Floats x1 = t.lost_x[1] - t.lost_x[0];
  const Floats y1 = t.lost_y[1] - t.lost_y[0];
  const Floats x2 = t.lost_x[2] - t.lost_x[0];
  const Floats y2 = t.lost_y[2] - t.lost_y[0];
  const Floats lost_area = ((side1.x + x1) * y2 + x1 * side2.y) - ((side2.x + x2) * y1 + x2 * side1.y);
  const Floats restore = select(abs(lost_area) < abs(area) * 0.5F, Floats(1.0F), Floats(0.0F));
  const Floats per_area = float{kSubpixels} / (area + lost_area * restore);
  const Floats dz_dx = (side1.z * (side2.y + y2 * restore) - side2.z * (side1.y + y1 * restore)) * per_area;
  const Floats dz_dy = (side2.z * (side1.x + x1 * restore) - side1.z * (side2.x + x2 * restore)) * per_area;
  return {t.z[0] - (dz_dx * t.lost_x[0] + dz_dy * t.lost_y[0]) * (restore * (1.0F / kSubpixels)), dz_dx, dz_dy};
}

/// OpenGL's polygon offset.
TESSERA_LANEWISE DepthPlane biased(const DepthPlane& plane, const ZBias& bias) {
  const Floats slope = max(abs(plane.dz_dx), abs(plane.dz_dy));
  return {plane.z * bias.scale + (bias.offset + bias.per_slope * slope), plane.dz_dx * bias.scale,
          plane.dz_dy * bias.scale};
}

/// The narrow triangles that fit in 2x2 pixels and cover none of them. In a dense mesh that is most of those that get
/// this far.
TESSERA_LANEWISE LaneBits between_pixels(const Boxes& pixels, const Edges<1>& edges) {
  const Ints in_block = pack_halves(pixels.left & (kBlockSide - 1), pixels.top & (kBlockSide - 1));
  Ints outside[4] = {0, 0, 0, 0};
#pragma GCC unroll 3
  for (int e = 0; e < 3; ++e) {
    const Ints first = edges.start[0][e] + dot_halves(edges.ab[e], in_block);
    outside[0] = outside[0] | first;
    outside[1] = outside[1] | (first + edges.a[e]);
    outside[2] = outside[2] | (first + edges.b[e]);
    outside[3] = outside[3] | (first + edges.a[e] + edges.b[e]);
  }
  const Ints extent = (pixels.right - pixels.left) | (pixels.bottom - pixels.top);
  return bits((extent < 2) & ((outside[0] & outside[1] & outside[2] & outside[3]) < 0));
}

/// A bit for each of the `kSide` x `kSide` blocks from the first that are within the box and not wholly outside an
/// edge. An edge is greatest at the block's corner that (a, b) points to: Greene's trivial reject ("Hierarchical
/// Polygon Tiling with Coverage Masks", 1996).
template <int kSide, int kSamples>
TESSERA_LANEWISE Ints touched_blocks(const Edges<kSamples>& edges, const Ints& last_column, const Ints& last_row) {
  Ints best[3];
#pragma GCC unroll 3
  for (int e = 0; e < 3; ++e) {
    Ints most = edges.start[0][e];
    for (int s = 1; s < kSamples; ++s) most = max(most, edges.start[s][e]);
    const Ints per_pixel = max(edges.a[e], 0) + max(edges.b[e], 0);
    best[e] = most + shift_left<2>(per_pixel) - per_pixel;
  }
  Ints touched = 0;
#pragma GCC unroll 2
  for (int row = 0; row < kSide; ++row) {
    Ints along[3] = {best[0], best[1], best[2]};
#pragma GCC unroll 4
    for (int column = 0; column < kSide; ++column) {
      const Ints worst = along[0] | along[1] | along[2] | (last_column - column) | (last_row - row);
      touched = select(worst < 0, touched, touched | 1 << (row * kBlockSide + column));
#pragma GCC unroll 3
      for (int e = 0; e < 3; ++e) along[e] = along[e] + shift_left<2>(edges.a[e]);
    }
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) best[e] = best[e] + shift_left<2>(edges.b[e]);
  }
  return touched;
}

/// Sets up `lanes` of one part of `out`, and adds those that may cover something to its `lanes`. `primitive` is the
/// caller's to fill in, and so is `origin` unless the geometry is solid.
template <int kSamples>
TESSERA_LANEWISE void set_up_triangles(const ScreenTriangles& t, LaneBits lanes, int part, const Geometry& geometry,
                                       const TileView& tile, TileTriangles<kSamples>& out) {
  // Past this many blocks across plus down, it pays to ask the Hi-Z which of them matter.
  constexpr int kMostSmallSteps = 4;
  constexpr float kWidestSliver = 2 * kSubpixels;
  const bool solid = effective_fill(geometry) == Fill::solid;
  const Floats area = signed_area(t);
  const Mask clockwise = area > 0.0F;
  const Boxes bounds = subpixel_bounds(t);
  const Boxes pixels = pixel_bounds(bounds, 0, kSamples, tile.scissor);
  lanes &= pixels.occupied() & (solid ? unculled(area, geometry) : bits(abs(area) > 0.0F));
  if (lanes == 0) return;

  const Boxes blocks{shift_right<2>(pixels.left - tile.left()), shift_right<2>(pixels.top - tile.top()),
                     shift_right<2>(pixels.right - tile.left()), shift_right<2>(pixels.bottom - tile.top())};
  const Ints first_x = shift_left<kSubpixelBits>(pixels.left & -kBlockSide);
  const Ints first_y = shift_left<kSubpixelBits>(pixels.top & -kBlockSide);
  const LaneBits narrow = bits(((bounds.right - bounds.left) | (bounds.bottom - bounds.top)) < kNarrowSubpixels);
  Edges<kSamples> edges;
  set_up_edges(t, clockwise, (lanes & ~narrow) == 0, first_x, first_y, edges);
  if constexpr (kSamples == 1) lanes &= ~(narrow & between_pixels(pixels, edges));

  const Ints across = blocks.right - blocks.left;
  const Ints down = blocks.bottom - blocks.top;
  const LaneBits few_blocks = bits(((across | down) < kBlockSide) & (across + down < kMostSmallSteps + 1));
  const LaneBits small = geometry.depth_clamp ? 0 : lanes & narrow & few_blocks;
  const Ints touched = select(mask_of(small),
                              (small & bits((across | down) > 1)) == 0 ? touched_blocks<2>(edges, across, down)
                                                                       : touched_blocks<4>(edges, across, down),
                              Ints(0));
  lanes &= ~(small & bits(equal(touched, 0)));

  DepthPlane plane = fit_depth_plane(t, area);
  if (const DepthBias& bias = geometry.depth_bias; solid && (bias.constant != 0 || bias.slope != 0)) {
    plane = biased(plane, ZBias(bias, *tile.viewport));
  }
  if (solid) {
    out.origin.set_part(part,
                        select(geometry.clockwise_front ? ~clockwise : clockwise, Ints(origin::kBackFace), Ints(0)));
  }
  out.left.set_part(part, blocks.left);
  out.top.set_part(part, blocks.top);
  out.right.set_part(part, blocks.right);
  out.bottom.set_part(part, blocks.bottom);
#pragma GCC unroll 3
  for (int e = 0; e < 3; ++e) {
    out.a[e].set_part(part, edges.a[e]);
    out.b[e].set_part(part, edges.b[e]);
    out.ab[e].set_part(part, edges.ab[e]);
    for (int s = 0; s < kSamples; ++s) out.start[s][e].set_part(part, edges.start[s][e]);
  }
  out.z.set_part(part, plane.z);
  out.dz_dx.set_part(part, plane.dz_dx);
  out.dz_dy.set_part(part, plane.dz_dy);
  out.dx.set_part(part, to_floats(first_x + sample_position(kSamples, 0).x - t.x[0]) * (1.0F / kSubpixels));
  out.dy.set_part(part, to_floats(first_y + sample_position(kSamples, 0).y - t.y[0]) * (1.0F / kSubpixels));
  store_narrowed(touched, out.touched + part * kLanes);
  out.lanes |= as_part(lanes, part);
  out.small |= as_part(lanes & small, part);
  if ((lanes & ~small) == 0) return;
  const Floats length = to_floats(max(bounds.right - bounds.left, bounds.bottom - bounds.top));
  out.slivers |= as_part(lanes & ~small & bits(abs(area) < length * kWidestSliver), part);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
