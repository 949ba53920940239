// Following one pixel. Each fragment is shaded, tested and blended in its turn, so that its effect can be told.
#pragma once

#include "render/depth_stage.hpp"
#include "render/targets.hpp"
#include "render/tile_layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The tile's scissor is the pixel.
class Tracer {
 public:
  Tracer(TileState<1>& tile, std::vector<TracedFragment>& fragments)
      : tile_(tile),
        fragments_(fragments),
        wave_(wave_at(tile.view.scissor.x, tile.view.scissor.y)),
        pixel_(1U << lane_at(tile.view.scissor.x, tile.view.scissor.y)) {}

  HWY_NOINLINE void draw(const TileTriangles<1>& triangles, uint32_t draw_index) {
    const Draw& draw = tile_.pass->draws[draw_index];
    const int32_t first_handle = tile_.visibility.add_set(triangles, draw_index);
    for (const int lane : SetBits(triangles.lanes)) {
      Triangle<1> triangle;
      take_triangle(triangles, lane, first_handle, draw.geometry, *tile_.view.viewport, triangle);
      covers_ = false;
      TriangleWalk(triangle).walk(Occlusion::ignore, tile_.visibility.hi_z, *this);
      if (!covers_) continue;
      const TracedFragment::Fate fate = draw_fragment(draw, {triangles.primitive[lane], triangles.origin[lane], 1});
      record(visible_of(tile_.visibility.sets(), triangle.handle), fate);
    }
  }

  TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[1], const Floats (&z)[1]) {
    if (wave != wave_ || (bits(covered[0]) & pixel_) == 0) return;
    covers_ = true;
    z_ = z[0];
  }

  /// With the pixel's colour as it now is.
  void record(const Visible& source, TracedFragment::Fate fate) {
    Rgba8 color;
    copy_to_rows(tile_.color, tile_.view.scissor, &color, 1);
    fragments_.push_back({source, fate, color});
  }

 private:
  TracedFragment::Fate draw_fragment(const Draw& draw, const PrimitiveLanes& primitive) {
    const Coverage<1> coverage{static_cast<uint16_t>(wave_), {static_cast<uint16_t>(pixel_)}};
    const Shader shader = full_shader(*draw.material, *draw.geometry.mesh);
    WaveBatcher<1>& batcher = tile_.batcher;
    surfaces_.clear();
    batcher.begin(shader, surfaces_, tile_.view);
    batcher.add(coverage, surfaces_.add(draw.geometry, *tile_.view.viewport, shader, primitive));
    shade(batcher.finish(), tile_.lights(), false, batcher.colors);
    batcher.deal_out(false);
    const TracedFragment::Fate fate = commit(draw);
    batcher.clear();
    return fate;
  }

  TracedFragment::Fate commit(const Draw& draw) {
    using Fate = TracedFragment::Fate;
    Floats& z = tile_.visibility.z[wave_][0];
    if ((kept_by_cutoff(draw, tile_.batcher.alpha(0)) & pixel_) == 0) return Fate::cut_out;
    if (tests_depth(draw.depth) && (bits(z_ >= z) & pixel_) == 0) return Fate::depth_failed;
    if (writes_depth(draw.depth)) z = select(mask_of(pixel_), z_, z);
    if (leaves_color(draw)) tile_.color.write(draw.blend, tile_.batcher, 0);
    return draw.blend == Blend::none ? Fate::drawn : Fate::blended;
  }

  Floats z_ = 0.0F;
  TileState<1>& tile_;
  std::vector<TracedFragment>& fragments_;
  Surfaces surfaces_;
  const int wave_;
  const LaneBits pixel_;
  bool covers_ = false;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
