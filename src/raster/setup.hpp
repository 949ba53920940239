// Setting up the edges and depth planes of triangles for one tile, sixteen at a time.
#pragma once

#include "raster/projection.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Up to sixteen triangles of one draw, set up for one tile.
template <int kSamples>
struct TileTriangles {
  LaneBits lanes;  ///< Those that may cover something.
  Ints primitive, origin;
  Boxes blocks;  ///< From the tile's corner.
  /// A sample is covered where `start + per_column * columns + per_row * rows` is at least 0 for all three edges, with
  /// columns and rows of pixels counted from the first block.
  Ints per_column[3], per_row[3], start[kSamples][3];
  /// The depth key is `key + (key_per_column * dx + key_per_row * dy)`, (dx, dy) pixels from the first vertex. It is
  /// never stepped from pixel to pixel, so it doesn't depend on where tiles fall.
  Floats key, key_per_column, key_per_row;
  Floats dx, dy;  ///< Of the first block's top left corner.
  bool clamps_depth;
  float lowest_key, highest_key;
};

/// The tile that a draw is being rasterized in.
struct TileView {
  const Viewport* viewport;
  Rect scissor;  ///< The pixels of the tile that are wanted.

  int left() const { return scissor.x & -kTileSide; }
  int top() const { return scissor.y & -kTileSide; }
};

template <int kSamples>
TESSERA_LANEWISE void set_up_edges(const ScreenTriangles& t, const Mask& clockwise, const Ints& first_x,
                                   const Ints& first_y, TileTriangles<kSamples>& out) {
#pragma GCC unroll 3
  for (int edge = 0; edge < 3; ++edge) {
    const int next = (edge + 1) % 3;
    const Ints a = select(clockwise, t.y[edge] - t.y[next], t.y[next] - t.y[edge]);
    const Ints b = select(clockwise, t.x[next] - t.x[edge], t.x[edge] - t.x[next]);
    // The top-left rule: a sample on the edge is inside only if the inside lies to its right or, if it is level, below.
    const Ints bias = select((a > 0) | (equal(a, 0) & (b > 0)), Ints(0), Ints(-1));
    out.per_column[edge] = a;
    out.per_row[edge] = b;
#pragma GCC unroll 4
    for (int sample = 0; sample < kSamples; ++sample) {
      // The edge function is a * x + b * y, in 47 bits. Whole pixels change it by multiples of 256, so its low eight
      // bits never matter to the sign. Splitting x and y into whole pixels and the rest drops them without overflow.
      const Subpixel at = sample_position(kSamples, sample);
      const Ints x = first_x + at.x - t.x[edge];
      const Ints y = first_y + at.y - t.y[edge];
      const Ints columns = shift_right<kSubpixelBits>(x + kSubpixels / 2);
      const Ints rows = shift_right<kSubpixelBits>(y + kSubpixels / 2);
      const Ints rest = a * (x - shift_left<kSubpixelBits>(columns)) + b * (y - shift_left<kSubpixelBits>(rows));
      const Ints exact = a * columns + b * rows + shift_right<kSubpixelBits>(rest + bias);
      // An edge too far away to fit has one sign over the whole tile, and only that sign is kept.
      const Floats estimate = to_floats(a) * to_floats(columns) + to_floats(b) * to_floats(rows);
      out.start[sample][edge] =
          select(abs(estimate) < 0x1p30F, exact, select(estimate > 0.0F, Ints(1 << 30), Ints(-(1 << 30))));
    }
  }
}

/// The plane goes through the vertices as they were before snapping, so that triangles in one plane agree on its depth.
/// A sliver whose area snapping has changed by half keeps the snapped ones, or its depth could be far out.
template <int kSamples>
TESSERA_LANEWISE void fit_depth_plane(const ScreenTriangles& t, const Floats& area, TileTriangles<kSamples>& out) {
  const Vec3 side1{to_floats(t.x[1] - t.x[0]), to_floats(t.y[1] - t.y[0]), t.key[1] - t.key[0]};
  const Vec3 side2{to_floats(t.x[2] - t.x[0]), to_floats(t.y[2] - t.y[0]), t.key[2] - t.key[0]};
  const Floats x1 = t.lost_x[1] - t.lost_x[0];
  const Floats y1 = t.lost_y[1] - t.lost_y[0];
  const Floats x2 = t.lost_x[2] - t.lost_x[0];
  const Floats y2 = t.lost_y[2] - t.lost_y[0];
  const Floats lost_area = ((side1.x + x1) * y2 + x1 * side2.y) - ((side2.x + x2) * y1 + x2 * side1.y);
  const Floats restore = select(abs(lost_area) < abs(area) * 0.5F, Floats(1.0F), Floats(0.0F));
  const Floats per_area = float{kSubpixels} / (area + lost_area * restore);
  out.key_per_column = (side1.z * (side2.y + y2 * restore) - side2.z * (side1.y + y1 * restore)) * per_area;
  out.key_per_row = (side2.z * (side1.x + x1 * restore) - side1.z * (side2.x + x2 * restore)) * per_area;
  out.key =
      t.key[0] - (out.key_per_column * t.lost_x[0] + out.key_per_row * t.lost_y[0]) * (restore * (1.0F / kSubpixels));
}

template <int kSamples>
TESSERA_LANEWISE void set_up_depth(const ScreenTriangles& t, const Floats& area, const Geometry& geometry,
                                   const Viewport& viewport, TileTriangles<kSamples>& out) {
  fit_depth_plane(t, area, out);
  const DepthBias& bias = geometry.depth_bias;
  if ((bias.constant != 0 || bias.slope != 0) && effective_fill(geometry) == Fill::solid) {
    const KeyBias key_bias(bias, viewport);
    const Floats slope = max(abs(out.key_per_column), abs(out.key_per_row));
    out.key = out.key * key_bias.scale + (key_bias.offset + key_bias.per_slope * slope);
    out.key_per_column = out.key_per_column * key_bias.scale;
    out.key_per_row = out.key_per_row * key_bias.scale;
  }
  out.clamps_depth = geometry.depth_clamp;
  if (geometry.depth_clamp) {
    out.lowest_key = viewport.depth_key(viewport.far);
    out.highest_key = viewport.depth_key(viewport.near);
  }
}

/// The triangles that fit in 2x2 pixels and cover none of them. In a dense mesh that is most of those that get this
/// far.
TESSERA_LANEWISE LaneBits between_pixels(const Boxes& pixels, const TileTriangles<1>& t) {
  const LaneBits tiny = t.lanes & bits((pixels.right - pixels.left < 2) & (pixels.bottom - pixels.top < 2));
  if (tiny == 0) return 0;
  Ints outside[4] = {0, 0, 0, 0};
#pragma GCC unroll 3
  for (int e = 0; e < 3; ++e) {
    const Ints first = t.start[0][e] + t.per_column[e] * (pixels.left & (kBlockSide - 1)) +
                       t.per_row[e] * (pixels.top & (kBlockSide - 1));
    outside[0] = outside[0] | first;
    outside[1] = outside[1] | (first + t.per_column[e]);
    outside[2] = outside[2] | (first + t.per_row[e]);
    outside[3] = outside[3] | (first + t.per_column[e] + t.per_row[e]);
  }
  return tiny & bits((outside[0] & outside[1] & outside[2] & outside[3]) < 0);
}

/// Fills in all of `out` but `primitive`, whose `lanes` and `origin` the caller has begun.
template <int kSamples>
TESSERA_LANEWISE void set_up_triangles(const ScreenTriangles& t, const Geometry& geometry, const TileView& tile,
                                       TileTriangles<kSamples>& out) {
  const Floats area = signed_area(t);
  const Mask clockwise = area > 0.0F;
  const Boxes pixels = pixel_bounds(subpixel_bounds(t), 0, kSamples, tile.scissor);
  out.lanes &= pixels.occupied();
  if (effective_fill(geometry) == Fill::solid) {
    out.lanes &= unculled(area, geometry);
    out.origin = select(geometry.clockwise_front ? ~clockwise : clockwise, Ints(origin::kBackFace), Ints(0));
  } else {
    out.lanes &= bits(abs(area) > 0.0F);
  }
  out.blocks = {shift_right<2>(pixels.left - tile.left()), shift_right<2>(pixels.top - tile.top()),
                shift_right<2>(pixels.right - tile.left()), shift_right<2>(pixels.bottom - tile.top())};
  const Ints first_x = shift_left<kSubpixelBits>(pixels.left & -kBlockSide);
  const Ints first_y = shift_left<kSubpixelBits>(pixels.top & -kBlockSide);
  out.dx = to_floats(first_x - t.x[0]) * (1.0F / kSubpixels);
  out.dy = to_floats(first_y - t.y[0]) * (1.0F / kSubpixels);
  set_up_edges(t, clockwise, first_x, first_y, out);
  if constexpr (kSamples == 1) out.lanes &= ~between_pixels(pixels, out);
  set_up_depth(t, area, geometry, *tile.viewport, out);
}

/// Sets up the pieces of the primitives and hands them to `sink.draw`, sixteen at a time and in order.
template <int kSamples, typename Sink>
HWY_NOINLINE void rasterize_pieces(const Primitives& primitives, const Geometry& geometry, const TileView& tile,
                                   Sink& sink) {
  ProjectedPrimitives projected;
  project(primitives, geometry, *tile.viewport, projected);
  ScreenTriangles screen = projected.screen;
  TileTriangles<kSamples> triangles;
  triangles.primitive = triangles.origin = 0;
  int count = 0;
  Pieces pieces;
  for (LaneBits lanes = primitives.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = first_lane(lanes);
    cut_into_pieces(corners_of(primitives, projected, lane), geometry, *tile.viewport, pieces);
    for (int i = 0; i < pieces.count; ++i, ++count) {
      if (count == kLanes) {
        triangles.lanes = kAllLanes;
        set_up_triangles(screen, geometry, tile, triangles);
        sink.draw(triangles);
        count = 0;
      }
      for (int k = 0; k < 3; ++k) {
        screen.x[k].set(count, pieces.items[i].vertices[k].at.x);
        screen.y[k].set(count, pieces.items[i].vertices[k].at.y);
        screen.lost_x[k].set(count, pieces.items[i].vertices[k].lost.x);
        screen.lost_y[k].set(count, pieces.items[i].vertices[k].lost.y);
        screen.key[k].set(count, pieces.items[i].vertices[k].key);
      }
      triangles.primitive.set(count, primitives.index[lane]);
      triangles.origin.set(count, pieces.items[i].origin);
    }
  }
  triangles.lanes = first_lanes(count);
  set_up_triangles(screen, geometry, tile, triangles);
  sink.draw(triangles);
}

/// Sets up the primitives and hands them to `sink.draw`.
template <int kSamples, typename Sink>
TESSERA_LANEWISE void rasterize(const Primitives& primitives, const Geometry& geometry, const TileView& tile,
                                Sink& sink) {
  ProjectedPrimitives projected;
  project(primitives, geometry, *tile.viewport, projected);
  if (HWY_UNLIKELY((primitives.lanes & ~projected.unclipped()) != 0 || effective_fill(geometry) != Fill::solid)) {
    rasterize_pieces<kSamples>(primitives, geometry, tile, sink);
    return;
  }
  TileTriangles<kSamples> triangles;
  triangles.lanes = primitives.lanes;
  triangles.primitive = primitives.index;
  set_up_triangles(projected.screen, geometry, tile, triangles);
  sink.draw(triangles);
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
