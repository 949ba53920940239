// Edges and depth planes: which samples of a tile a triangle covers, and how deep it is there.
#pragma once

#include <limits>

#include "raster/projection.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

TESSERA_LANEWISE Ints lane_column() { return lane_index() & (kBlockSide - 1); }
TESSERA_LANEWISE Ints lane_row() { return shift_right<2>(lane_index()); }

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

template <int kSamples>
TESSERA_LANEWISE void set_up_depth(const ScreenTriangles& t, const Floats& area, const Geometry& geometry,
                                   const Viewport& viewport, TileTriangles<kSamples>& out) {
  const Floats rise1 = t.key[1] - t.key[0];
  const Floats rise2 = t.key[2] - t.key[0];
  const Floats per_area = float{kSubpixels} / area;
  out.key = t.key[0];
  out.key_per_column = (rise1 * to_floats(t.y[2] - t.y[0]) - rise2 * to_floats(t.y[1] - t.y[0])) * per_area;
  out.key_per_row = (rise2 * to_floats(t.x[1] - t.x[0]) - rise1 * to_floats(t.x[2] - t.x[0])) * per_area;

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
  set_up_depth(t, area, geometry, *tile.viewport, out);
}

/// Sets up the pieces of `lanes` and hands them to `sink.draw`, sixteen at a time and in order.
template <int kSamples, typename Sink>
HWY_NOINLINE void rasterize_pieces(const Geometry& geometry, uint32_t packet, LaneBits lanes, const TileView& tile,
                                   Sink& sink) {
  ProjectedPacket projected;
  project_packet(geometry, *tile.viewport, packet, projected);
  ScreenTriangles screen = projected.screen;
  TileTriangles<kSamples> triangles;
  triangles.primitive = triangles.origin = 0;
  int count = 0;
  Pieces pieces;
  while (lanes != 0) {
    const int lane = first_lane(lanes);
    lanes &= lanes - 1;
    cut_into_pieces(corners_of(projected, lane), geometry, *tile.viewport, pieces);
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
        screen.key[k].set(count, pieces.items[i].vertices[k].key);
      }
      triangles.primitive.set(count, static_cast<int32_t>(projected.first_primitive) + lane);
      triangles.origin.set(count, pieces.items[i].origin);
    }
  }
  triangles.lanes = first_lanes(count);
  set_up_triangles(screen, geometry, tile, triangles);
  sink.draw(triangles);
}

/// Sets up `lanes` of one packet and hands them to `sink.draw`.
template <int kSamples, typename Sink>
TESSERA_LANEWISE void rasterize_packet(const Geometry& geometry, uint32_t packet, LaneBits lanes, const TileView& tile,
                                       Sink& sink) {
  ProjectedPacket projected;
  project_packet(geometry, *tile.viewport, packet, projected);
  if (HWY_UNLIKELY((lanes & ~projected.unclipped()) != 0 || effective_fill(geometry) != Fill::solid)) {
    rasterize_pieces<kSamples>(geometry, packet, lanes, tile, sink);
    return;
  }
  TileTriangles<kSamples> triangles;
  triangles.lanes = lanes;
  triangles.primitive = lane_index() + static_cast<int32_t>(projected.first_primitive);
  set_up_triangles(projected.screen, geometry, tile, triangles);
  sink.draw(triangles);
}

/// Calls `visitor.visit(block, covered, keys)` for blocks of the tile in which the triangle of `lane` may cover
/// samples. `covered` and `keys` go by sample.
template <int kSamples, typename Visitor>
TESSERA_LANEWISE void walk_blocks(const TileTriangles<kSamples>& t, int lane, Visitor& visitor) {
  const int first_column = t.blocks.left[lane];
  const int last_column = t.blocks.right[lane];
  const int last_row = t.blocks.bottom[lane];
  // The edges at the first sample. The other samples are a fixed amount further in.
  Ints row_edge[3];
#pragma GCC unroll 3
  for (int e = 0; e < 3; ++e) {
    row_edge[e] = lane_column() * t.per_column[e][lane] + lane_row() * t.per_row[e][lane];
  }
  const Floats first_dx = to_floats(lane_column()) + t.dx[lane];
  Floats dy = to_floats(lane_row()) + t.dy[lane];

  for (int row = t.blocks.top[lane];; ++row) {
    Ints edge[3] = {row_edge[0], row_edge[1], row_edge[2]};
    Floats dx = first_dx;
    for (int column = first_column;; ++column) {
      Mask covered[kSamples];
      Floats keys[kSamples];
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s) {
        const Ints* start = t.start[s];
        covered[s] = ((edge[0] + start[0][lane]) | (edge[1] + start[1][lane]) | (edge[2] + start[2][lane])) > -1;
        const Subpixel at = sample_position(kSamples, s);
        keys[s] = t.key[lane] + (t.key_per_column[lane] * (dx + static_cast<float>(at.x) / kSubpixels) +
                                 t.key_per_row[lane] * (dy + static_cast<float>(at.y) / kSubpixels));
        if (HWY_UNLIKELY(t.clamps_depth)) keys[s] = clamp(keys[s], t.lowest_key, t.highest_key);
      }
      visitor.visit(row * kBlocksPerRow + column, covered, keys);
      if (column == last_column) break;
#pragma GCC unroll 3
      for (int e = 0; e < 3; ++e) edge[e] = edge[e] + t.per_column[e][lane] * kBlockSide;
      dx = dx + float{kBlockSide};
    }
    if (row == last_row) break;
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) row_edge[e] = row_edge[e] + t.per_row[e][lane] * kBlockSide;
    dy = dy + float{kBlockSide};
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
