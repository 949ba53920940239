// Draws that must be shaded as they are rasterized: cut-outs for their alpha, and blended ones for their colour.
#pragma once

#include "render/pass_runner.hpp"
#include "render/resolve.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

inline Visible to_visible(const Source& source) {
  return {source.draw, static_cast<uint32_t>(source.primitive),
          static_cast<uint8_t>(source.origin & origin::kCornerMask), (source.origin & origin::kBackFace) != 0};
}

template <int kSamples>
Rgba8 color_at(const ColorTile<kSamples>& color, const Rect& pixel) {
  Rgba8 result;
  copy_to_rows(color, pixel, &result, 1);
  return result;
}

/// What a fragment that passes its tests leaves in the tile, besides depth.
enum class Leaves { handle, color };

/// Draws one packet's triangles.
template <int kSamples>
class ImmediateDraw {
 public:
  /// With a `trace`, the tile's scissor is the one pixel that it follows.
  ImmediateDraw(TileState<kSamples>& tile, const TileTriangles<kSamples>& triangles, uint32_t index, Leaves leaves,
                std::vector<TracedFragment>* trace)
      : tile_(tile),
        triangles_(triangles),
        index_(index),
        draw_(tile.pass->draws[index]),
        leaves_(leaves),
        trace_(trace) {}

  HWY_NOINLINE void run() {
    const Mesh& mesh = *draw_.geometry.mesh;
    shader_ = leaves_ == Leaves::color ? full_shader(*draw_.material, mesh) : base_shader(*draw_.material, mesh);
    tests_early_ = tests_depth(draw_.depth) && trace_ == nullptr;
    // An earlier triangle of a batch may write depth after a later one has passed the early test.
    tests_late_ = tests_depth(draw_.depth) && (writes_depth(draw_.depth) || !tests_early_);
    for (LaneBits lanes = triangles_.lanes; lanes != 0; lanes &= lanes - 1) {
      lane_ = first_lane(lanes);
      TriangleWalk(triangles_, lane_)
          .walk(tests_early_ ? Occlusion::test : Occlusion::ignore, tile_.visibility.coarse, *this);
    }
    flush();
  }

  TESSERA_LANEWISE void visit(int block, const Mask (&covered)[kSamples], const Floats (&keys)[kSamples]) {
    Target& target = targets_[count_];
    LaneBits in_any = 0;
#pragma GCC unroll 4
    for (int s = 0; s < kSamples; ++s) {
      target.keys[s] = keys[s];
      target.covered[s] = bits(tests_early_ ? covered[s] & (keys[s] >= tile_.visibility.depth[block][s]) : covered[s]);
      in_any |= target.covered[s];
    }
    target.block = block;
    target.lane = lane_;
    count_ += in_any != 0 ? 1 : 0;
    if (count_ == kBatchSize) flush();
  }

 private:
  struct Target {
    Floats keys[kSamples];
    SampleBits<kSamples> covered;
    int block, lane;
  };

  // Put off until a fragment passes the depth test, which most packets behind something never see.
  void set_up_surfaces() {
    const int count = static_cast<int>(std::bit_width(triangles_.lanes));
    tile_.surfaces.reset(*tile_.view.viewport);
    first_surface_ = tile_.surfaces.add(draw_.geometry, shader_, {triangles_.primitive, triangles_.origin, count});
  }

  HWY_NOINLINE void flush() {
    if (count_ == 0) return;
    if (first_surface_ == Surfaces::kSky) set_up_surfaces();
    const Batch batch{shader_, *tile_.view.viewport, {tile_.fragments, std::exchange(count_, 0)}};
    for (size_t i = 0; i < batch.size(); ++i) {
      tile_.surfaces.interpolate(Surfaces::in_lane(first_surface_, targets_[i].lane),
                                 block_corner(tile_.view, targets_[i].block), tile_.fragments[i]);
    }
    if (leaves_ == Leaves::color) {
      shade(batch, tile_.layer->lighting, tile_.colors);
    } else {
      shade_base(batch, tile_.colors);
    }
    for (size_t i = 0; i < batch.size(); ++i) commit(targets_[i], tile_.colors[i]);
  }

  TESSERA_LANEWISE void commit(const Target& target, const Rgba& color) {
    const LaneBits kept = draw_.alpha_cutoff > 0 ? bits(color.alpha >= draw_.alpha_cutoff) : kAllLanes;
    SampleBits<kSamples> passed;
    for (int s = 0; s < kSamples; ++s) {
      Floats& depth = tile_.visibility.depth[target.block][s];
      passed[s] = target.covered[s] & kept & (tests_late_ ? bits(target.keys[s] >= depth) : kAllLanes);
      if (writes_depth(draw_.depth)) depth = select(mask_of(passed[s]), target.keys[s], depth);
    }
    if (leaves_ == Leaves::handle) {
      leave_handle(target, passed, draw_.blend == Blend::none ? kAllLanes : bits(color.alpha > 0.0F));
      return;
    }
    // What cannot be seen changes no colour, and must not count as drawn.
    if (draw_.blend == Blend::none || draw_.material->opacity > 0) leave_color(target, passed, color);
    if (HWY_UNLIKELY(trace_ != nullptr)) record(target, kept, passed[0]);
  }

  TESSERA_LANEWISE void leave_color(const Target& target, const SampleBits<kSamples>& passed, const Rgba& color) {
    switch (draw_.blend) {
      case Blend::none: tile_.color.template write<Blend::none>(target.block, passed, color); break;
      case Blend::alpha: tile_.color.template write<Blend::alpha>(target.block, passed, color); break;
      case Blend::add: tile_.color.template write<Blend::add>(target.block, passed, color); break;
      case Blend::multiply: tile_.color.template write<Blend::multiply>(target.block, passed, color); break;
    }
  }

  TESSERA_LANEWISE void leave_handle(const Target& target, const SampleBits<kSamples>& passed, LaneBits seen) {
    if (target.lane != lane_with_handle_) {
      lane_with_handle_ = target.lane;
      handle_ = tile_.visibility.add_handle(source(target.lane));
    }
    for (int s = 0; s < kSamples; ++s) {
      Ints& handles = tile_.visibility.handles[target.block][s];
      handles = select(mask_of(passed[s] & seen), Ints(handle_), handles);
    }
  }

  HWY_NOINLINE void record(const Target& target, LaneBits kept, LaneBits passed) {
    using Fate = TracedFragment::Fate;
    const Rect& pixel = tile_.view.scissor;
    const LaneBits traced = 1U << lane_at(pixel.x, pixel.y);
    if ((target.covered[0] & traced) == 0) return;
    Fate fate = draw_.blend == Blend::none ? Fate::drawn : Fate::blended;
    if ((passed & traced) == 0) fate = (kept & traced) == 0 ? Fate::cut_out : Fate::depth_failed;
    trace_->push_back({to_visible(source(target.lane)), fate, color_at(tile_.color, pixel)});
  }

  Source source(int lane) const { return {index_, triangles_.primitive[lane], triangles_.origin[lane]}; }

  Target targets_[kBatchSize];
  TileState<kSamples>& tile_;
  const TileTriangles<kSamples>& triangles_;
  const uint32_t index_;
  const Draw& draw_;
  const Leaves leaves_;
  std::vector<TracedFragment>* const trace_;
  Shader shader_;
  bool tests_early_ = false, tests_late_ = false;
  size_t count_ = 0;
  int lane_ = 0, lane_with_handle_ = -1;
  int32_t handle_ = kNoHandle, first_surface_ = Surfaces::kSky;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
