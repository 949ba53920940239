// Triangles whose alpha decides what they cover: cut-outs, and blended ones where no colour is drawn.
#pragma once

#include "glsl/program.hpp"
#include "render/tile_state.hpp"
#include "shade/material.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Fragments that pass an early depth test wait until they fill a batch. Then their alpha is shaded, and they are
/// tested again, since others may have been written meanwhile.
template <int kSamples>
class AlphaTest {
 public:
  explicit AlphaTest(TileState<kSamples>& tile) : tile_(tile) {}

  /// Draws a set's small triangles, which test depth.
  HWY_NOINLINE void draw_small(const TileTriangles<kSamples>& triangles, int32_t first_handle, const Draw& draw) {
    if (&draw != draw_) switch_to(draw);
    EarlyTest early{*this, tile_.visibility, first_handle, kNoHandle, tests_early_};
    walk_small_triangles(triangles, early);
  }

  HWY_NOINLINE void draw(const Triangle<kSamples>& triangle, const Draw& draw) {
    if (&draw != draw_) switch_to(draw);
    EarlyTest early{*this, tile_.visibility, kNoHandle, triangle.handle, tests_early_};
    TriangleWalk(triangle).walk(tests_early_ ? Occlusion::test : Occlusion::ignore, tile_.visibility.hi_z, early);
  }

  /// Draws fragments that have been rasterized already.
  HWY_NOINLINE void draw(const Coverage<kSamples>& coverage, const Floats (&z)[kSamples], int32_t handle,
                         const Draw& draw) {
    if (&draw != draw_) switch_to(draw);
    Passed& next = passed_[passed_count_++];
    for (int s = 0; s < kSamples; ++s) next.z[s] = z[s];
    next.coverage = coverage;
    next.handle = handle;
    if (passed_count_ == kMostPassed) flush();
  }

  /// Whether it has drawn anything since it last finished.
  bool is_busy() const { return draw_ != nullptr; }
  /// Nothing else may use the tile's batcher, count on its buffers or change its handles' numbers until this is called.
  HWY_NOINLINE void finish() {
    flush();
    for (const int32_t group : known_groups_) surface_of_group_[group] = kNoSurface;
    known_groups_.clear();
    surfaces_.clear();
    draw_ = nullptr;
    last_handle_ = kNoHandle;
  }

 private:
  static constexpr int32_t kNoSurface = -1;

  struct EarlyTest {
    AlphaTest& owner;
    const VisibilityBuffer<kSamples>& buffer;
    int32_t first_handle, handle;
    bool tests;

    TESSERA_LANEWISE void begin(int lane) { handle = first_handle + lane; }
    TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[kSamples], const Floats (&z)[kSamples]) {
      Coverage<kSamples> coverage{static_cast<uint16_t>(wave), {}};
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s)
        coverage.samples[s] = bits(tests ? covered[s] & (z[s] >= buffer.z[wave][s]) : covered[s]);
      // It is written whether or not it is wanted, which spares a branch that can't be foreseen.
      Passed& next = owner.passed_[owner.passed_count_];
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s) next.z[s] = z[s];
      next.coverage = coverage;
      next.handle = handle;
      owner.passed_count_ += coverage.in_any() != 0 ? 1 : 0;
      if (owner.passed_count_ == kMostPassed) owner.flush();
    }
  };

  struct Passed {
    Floats z[kSamples];
    Coverage<kSamples> coverage;
    int32_t handle;
  };

  /// The more wait, the fuller the batches, and the fewer the early test can drop.
  static constexpr int kMostPassed = 40 * std::min(kParts, 2);

  HWY_NOINLINE void flush() {
    WaveBatcher<kSamples>& batcher = tile_.batcher;
    const Passed* const end = passed_ + std::exchange(passed_count_, 0);
    for (const Passed* next = passed_; next != end; batcher.clear()) {
      const Passed* const first = next;
      for (; next != end && !batcher.full(); ++next) {
        if (next->handle != last_handle_) last_surface_ = surface_of(last_handle_ = next->handle);
        batcher.add(next->coverage, last_surface_);
      }
      shade_alpha(batcher.finish(), tile_.layer->lighting, batcher.colors);
      batcher.deal_out(true);
      if (draw_->depth == DepthMode::use && draw_->blend == Blend::none) {
        cut_out(first, batcher);
      } else {
        for (int item = 0; item < batcher.size(); ++item) commit(first[item], batcher.alpha(item));
      }
    }
  }

  HWY_NOINLINE void switch_to(const Draw& draw) {
    const Shader shader = alpha_shader(*draw.material, *draw.geometry.mesh);
    const bool alike = draw_ != nullptr && shader == tile_.batcher.shader() &&
                       draw.alpha_cutoff == draw_->alpha_cutoff && draw.depth == draw_->depth &&
                       draw.blend == draw_->blend;
    if (!alike) {
      flush();
      tile_.batcher.begin(shader, surfaces_, tile_.view);
    }
    draw_ = &draw;
    fours_ = Surfaces::fours(shader);
    tests_ = tests_depth(draw.depth);
    // What the early test drops depends on the size of a batch, and whether a loop is refused must not.
    tests_early_ = tests_ && !(draw.material->shader && draw.material->shader->code->loops_for_coverage());
  }

  // Surfaces are set up a register's worth at a time, and not until one of them passes the depth test.
  TESSERA_LANEWISE int32_t surface_of(int32_t handle) {
    const auto group = static_cast<size_t>(handle / kLanes);
    if (HWY_UNLIKELY(surface_of_group_.size() <= group || surface_of_group_[group] == kNoSurface)) set_up_group(handle);
    return surface_of_group_[group] + handle % kLanes * fours_;
  }

  HWY_NOINLINE void set_up_group(int32_t handle) {
    const int32_t group = handle / kLanes;
    if (surface_of_group_.size() <= static_cast<size_t>(group)) surface_of_group_.resize(2 * group, kNoSurface);
    const SourceSet& set = tile_.visibility.set_of(handle);
    const int part = group % kParts;
    surface_of_group_[group] = surfaces_.add(
        tile_.draw_of(handle).geometry, *tile_.view.viewport, tile_.batcher.shader(),
        {Ints::load(set.primitive + part * kLanes), Ints::load(set.origin + part * kLanes), part_of(set.lanes, part)});
    known_groups_.push_back(group);
  }

  // What `commit` comes to for the usual cut-out.
  HWY_NOINLINE void cut_out(const Passed* passed, const WaveBatcher<kSamples>& batcher) {
    VisibilityBuffer<kSamples>& buffer = tile_.visibility;
    const float cutoff = draw_->alpha_cutoff;
    for (int item = 0, count = batcher.size(); item < count; ++item, ++passed) {
      const LaneBits kept = bits(batcher.alpha(item) >= cutoff);
      const Coverage<kSamples> coverage = passed->coverage;
      const Ints handle = passed->handle;
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s)
        buffer.write_if_it_wins(coverage.wave, s, mask_of(coverage.samples[s] & kept), passed->z[s], handle);
      if (kSamples == 1) buffer.raise_hi_z(coverage.wave / kParts);
    }
  }

  HWY_NOINLINE void commit(const Passed& passed, const Floats& alpha) {
    const Draw& draw = *draw_;
    const LaneBits kept = kept_by_cutoff(draw, alpha);
    const bool queues = draw.blend != Blend::none && tile_.wants_color;
    const LaneBits seen = draw.blend == Blend::none ? kAllLanes : queues ? 0 : bits(alpha > 0.0F);
    Coverage<kSamples> coverage = passed.coverage;
    for (int s = 0; s < kSamples; ++s) {
      Floats& z = tile_.visibility.z[coverage.wave][s];
      Ints& handles = tile_.visibility.handles[coverage.wave][s];
      coverage.samples[s] &= kept & (tests_ ? bits(passed.z[s] >= z) : kAllLanes);
      if (writes_depth(draw.depth)) z = select(mask_of(coverage.samples[s]), passed.z[s], z);
      handles = select(mask_of(coverage.samples[s] & seen), Ints(passed.handle), handles);
    }
    if (queues && leaves_color(draw) && coverage.in_any() != 0) tile_.blended.add(passed.handle, coverage);
  }

  Passed passed_[kMostPassed];
  int passed_count_ = 0;
  TileState<kSamples>& tile_;
  Surfaces surfaces_;
  std::vector<int32_t> surface_of_group_;  ///< That of the first of each kLanes handles.
  std::vector<int32_t> known_groups_;
  const Draw* draw_ = nullptr;
  bool tests_ = false, tests_early_ = false;
  int fours_ = 0;
  int32_t last_handle_ = kNoHandle, last_surface_ = kNoSurface;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
