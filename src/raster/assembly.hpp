// Primitive assembly: from a draw's triangles, lines and points to screen triangles that are set up for one tile.
#pragma once

#include "base/set_bits.hpp"
#include "raster/setup.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Hands `sink.draw` the triangles that stand for primitives, sixteen at a time and in order.
template <int kSamples, typename Sink>
class Assembler {
 public:
  Assembler(const TileView& tile, Sink& sink) : tile_(tile), sink_(sink) {}

  HWY_NOINLINE void assemble(const Primitives& primitives, const Geometry& geometry) {
    if (effective_fill(geometry) == Fill::solid) {
      if (HWY_LIKELY(assemble_triangles(primitives, geometry))) return;
    } else if (geometry.part->topology == Topology::points && !has_round_points(geometry)) {
      assemble_points(primitives, geometry);
      return;
    }
    assemble_pieces(primitives, geometry);
  }

 private:
  TESSERA_LANEWISE void begin() {
    triangles_.lanes = triangles_.small = triangles_.slivers = 0;
    std::memset(triangles_.touched, 0, sizeof triangles_.touched);
  }

  TESSERA_LANEWISE void finish() {
    if (triangles_.lanes != 0) sink_.draw(triangles_);
  }

  // Returns false, with nothing drawn, if any of them has to be clipped.
  TESSERA_LANEWISE bool assemble_triangles(const Primitives& primitives, const Geometry& geometry) {
    const Projector projector(geometry, *tile_.viewport);
    begin();
    for (int part = 0; part < kParts; ++part) {
      const LaneBits lanes = part_of(primitives.lanes, part);
      if (kParts > 1 && lanes == 0) continue;
      ProjectedPrimitives projected;
      projector.project(primitives, part, projected);
      if (HWY_UNLIKELY((lanes & ~projected.unclipped()) != 0)) return false;
      triangles_.primitive.set_part(part, primitives.index(part));
      set_up_triangles(projected.screen, lanes, part, geometry, tile_, triangles_);
    }
    finish();
    return true;
  }

  // A point is a square of two triangles, as `cut_into_pieces` makes it, and is drawn whole or not at all.
  HWY_NOINLINE void assemble_points(const Primitives& primitives, const Geometry& geometry) {
    const Projector projector(geometry, *tile_.viewport);
    const ZBias bias(geometry.depth_bias, *tile_.viewport);
    const int32_t reach = stroke_subpixels(geometry);
    Wide<int32_t> x;
    Wide<int32_t> y;
    Wide<int32_t> index;  // Negative where there is no point to draw.
    Wide<float> z;
    for (int part = 0; part < kParts; ++part) {
      ProjectedPrimitives projected;
      projector.project_corner(primitives.corner(0, part), 0, projected);
      x.set_part(part, projected.screen.x[0]);
      y.set_part(part, projected.screen.y[0]);
      z.set_part(part, projected.screen.z[0] * bias.scale + (bias.offset + bias.per_slope * 0));
      const Mask drawn = projected.inside[0] & mask_of(part_of(primitives.lanes, part));
      index.set_part(part, select(drawn, primitives.index(part), Ints(-1)));
    }
    for (int first = 0; (primitives.lanes >> first) != 0; first += kWide / 2) {
      begin();
      for (int part = 0; part < kParts; ++part) {
        const Ints point = shift_right<1>(wide_index(part)) + first;
        const Ints turn = select((wide_index(part) & 1) > 0, Ints(reach), Ints(-reach));
        const Ints cx = look_up(x.values, point);
        const Ints cy = look_up(y.values, point);
        const Floats cz = look_up(z.values, point);
        const Ints primitive = look_up(index.values, point);
        triangles_.primitive.set_part(part, primitive);
        triangles_.origin.set_part(part, 0);
        set_up({{cx + turn, cx - reach, cx + reach},
                {cy - reach, cy + reach, cy + turn},
                {cz, cz, cz},
                {0.0F, 0.0F, 0.0F},
                {0.0F, 0.0F, 0.0F}},
               bits(primitive > -1), part, geometry);
      }
      finish();
    }
  }

  HWY_NOINLINE void assemble_pieces(const Primitives& primitives, const Geometry& geometry) {
    ScreenTriangles screen;
    std::memset(static_cast<void*>(&screen), 0, sizeof screen);
    int count = 0;
    Pieces pieces;
    begin();
    for (int part = 0; part < kParts; ++part) {
      if (part_of(primitives.lanes, part) == 0) continue;
      ProjectedPrimitives projected;
      project_again(primitives, part, geometry, *tile_.viewport, projected);
      const Ints index = primitives.index(part);
      for (const int lane : SetBits(part_of(primitives.lanes, part))) {
        cut_into_pieces(corners_of(primitives, part, projected, lane), geometry, *tile_.viewport, pieces);
        for (int i = 0; i < pieces.count; ++i) {
          place(pieces.items[i], count % kLanes, screen);
          triangles_.primitive[count] = index[lane];
          triangles_.origin[count] = pieces.items[i].origin;
          if (++count % kLanes == 0) set_up(screen, kAllLanes, count / kLanes - 1, geometry);
          if (count < kWide) continue;
          finish();
          begin();
          count = 0;
        }
      }
    }
    if (count % kLanes != 0) set_up(screen, first_lanes(count % kLanes), count / kLanes, geometry);
    finish();
  }

  static TESSERA_LANEWISE void place(const Piece& piece, int lane, ScreenTriangles& screen) {
    for (int k = 0; k < 3; ++k) {
      const ScreenVertex& vertex = piece.vertices[k];
      screen.x[k].set(lane, vertex.at.x);
      screen.y[k].set(lane, vertex.at.y);
      screen.z[k].set(lane, vertex.z);
      screen.lost_x[k].set(lane, vertex.lost.x);
      screen.lost_y[k].set(lane, vertex.lost.y);
    }
  }

  HWY_NOINLINE void set_up(const ScreenTriangles& screen, LaneBits lanes, int part, const Geometry& geometry) {
    set_up_triangles(screen, lanes, part, geometry, tile_, triangles_);
  }

  TileTriangles<kSamples> triangles_{};
  const TileView& tile_;
  Sink& sink_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
