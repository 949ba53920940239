// Following one pixel. Each fragment is shaded, tested and blended in its turn, so that its effect can be told.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "render/depth_stage.hpp"
#include "render/shown_surfaces.hpp"
#include "render/targets.hpp"
#include "render/tile_layout.hpp"
#include "shade/pbr_traits.hpp"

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
      const bool hidden = tests_depth(draw.depth) && !(z_ >= tile_.visibility.z[wave_][0][first_lane(pixel_)]);
      const Fragment fragment{visible_of(tile_.visibility.sets(), triangle.handle), triangles.origin[lane], z_, hidden};
      draw.sort_group != 0 ? unsorted_.push_back(fragment) : trace(fragment);
    }
  }

  /// To be called when a sort group ends.
  void draw_sorted() {
    // A NaN counts as the farthest.
    std::ranges::stable_sort(unsorted_, {}, [](const Fragment& f) { return std::isnan(f.z) ? -INFINITY : f.z; });
    for (const Fragment& fragment : unsorted_) trace(fragment);
    unsorted_.clear();
  }

  TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[1], const Floats (&z)[1]) {
    if (wave != wave_ || (bits(covered[0]) & pixel_) == 0) return;
    covers_ = true;
    z_ = z[0][first_lane(pixel_)];
  }

  Coverage<1> pixel() const { return {static_cast<uint16_t>(wave_), {static_cast<uint16_t>(pixel_)}}; }

  /// With the pixel's colour as it now is.
  void record(const Visible& source, TracedFragment::Fate fate) {
    Rgba8 color;
    copy_to_rows(tile_.color, tile_.view.scissor, &color, 1);
    fragments_.push_back({source, fate, color});
  }

 private:
  struct Fragment {
    Visible source;
    int32_t origin;
    float z;
    bool hidden;  ///< Whether it fails the depth test.
  };

  HWY_NOINLINE void trace(const Fragment& fragment) {
    const Draw& draw = tile_.pass->draws[fragment.source.draw];
    const Coverage<1> coverage = pixel();
    const Shader shader = shader_of(draw);
    const PrimitiveLanes primitive{static_cast<int32_t>(fragment.source.primitive), fragment.origin, 1};
    WaveBatcher<1>& batcher = tile_.batcher;
    surfaces_.clear();
    batcher.begin(shader, surfaces_, tile_.view);
    batcher.add(coverage, surfaces_.add(draw.geometry, *tile_.view.viewport, shader, primitive));
    const TracedFragment::Fate fate = commit(fragment, draw, batcher.finish());
    batcher.clear();
    record(fragment.source, fate);
  }

  TracedFragment::Fate commit(const Fragment& fragment, const Draw& draw, const Batch& batch) {
    using Fate = TracedFragment::Fate;
    WaveBatcher<1>& batcher = tile_.batcher;
    const bool blended = draw.blend != Blend::none;
    shade_alpha(batch, tile_.layer->lighting, batcher.colors);
    batcher.deal_out(true);
    if ((kept_by_cutoff(draw, batcher.alpha(0)) & pixel_) == 0) return Fate::cut_out;
    if (fragment.hidden) return Fate::depth_failed;
    if (writes_depth(draw.depth)) tile_.visibility.z[wave_][0].set(first_lane(pixel_), fragment.z);
    shade(batch, tile_.lights(), blended, batcher.colors);
    batcher.deal_out(false);
    if (!blended && is_see_through(*draw.material, tile_.layer->lighting)) {
      tile_.color.replace(batcher);
    } else if (leaves_color(draw)) {
      tile_.color.write(draw.blend, batcher, blended ? draw.alpha_cutoff : 0);
    }
    return blended ? Fate::blended : Fate::drawn;
  }

  float z_ = 0;
  std::vector<Fragment> unsorted_;
  TileState<1>& tile_;
  std::vector<TracedFragment>& fragments_;
  Surfaces surfaces_;
  const int wave_;
  const LaneBits pixel_;
  bool covers_ = false;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
