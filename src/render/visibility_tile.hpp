// Which triangle each sample of a tile shows, and at what depth.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "raster/coverage.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// What a handle stands for.
struct Source {
  uint32_t draw;
  int32_t primitive, origin;
};

/// Handles from kFirstHandle on are given out in the order of drawing.
inline constexpr int32_t kNoHandle = 0, kSkyHandle = 1, kFirstHandle = 2;

inline constexpr float kClearDepth = -std::numeric_limits<float>::infinity();

inline bool tests_depth(DepthMode mode) { return mode == DepthMode::use || mode == DepthMode::test; }
inline bool writes_depth(DepthMode mode) { return mode == DepthMode::use || mode == DepthMode::fill; }

/// Clearing only takes note. The buffers are filled when something is about to use them, so an empty tile costs
/// nothing.
template <int kSamples>
class VisibilityTile {
 public:
  void clear_depth() { depth_filled_ = false; }
  void clear_handles(int32_t handle) {
    uniform_handle_ = handle;
    handles_filled_ = false;
    next_handle_ = kFirstHandle;
  }
  bool has_handles() const { return next_handle_ > kFirstHandle || uniform_handle_ != kNoHandle; }

  void fill_depth() {
    if (std::exchange(depth_filled_, true)) return;
    for (auto& block : depth) {
      for (Floats& sample : block) sample = kClearDepth;
    }
    forget_coarse_depth();
  }
  /// For a draw that may move depth farther.
  void forget_coarse_depth() {
    for (Floats& patch : coarse.farthest) patch = kClearDepth;
  }
  void fill_handles() {
    if (std::exchange(handles_filled_, true)) return;
    for (auto& block : handles) {
      for (Ints& sample : block) sample = uniform_handle_;
    }
  }

  /// Makes room for a packet's handles. However many triangles a tile sees, it keeps a bounded number.
  void reserve_handles() {
    fill_handles();
    if (next_handle_ >= kMaxHandles) drop_hidden_handles();
    if (sources_.size() < size_t{kLanes} + next_handle_) sources_.resize(size_t{2} * (kLanes + next_handle_));
  }
  int32_t add_handle(const Source& source) {
    sources_[next_handle_] = source;
    return next_handle_++;
  }
  const Source& source(int32_t handle) const { return sources_[handle]; }
  int32_t handle_count() const { return next_handle_; }

  /// Draws triangles that need no shading to tell what they cover.
  template <bool kTests, bool kWrites>
  HWY_NOINLINE void draw_opaque(const TileTriangles<kSamples>& triangles, uint32_t draw) {
    constexpr Occlusion kOcclusion =
        kTests ? (kWrites ? Occlusion::test_and_raise : Occlusion::test) : Occlusion::ignore;
    Source* sources = sources_.data();
    int32_t handle = next_handle_;
    for (LaneBits lanes = triangles.lanes; lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      OpaqueWriter<kTests, kWrites> writer{handle, mask_of(0), *this};
      TriangleWalk(triangles, lane).walk(kOcclusion, coarse, writer);
      sources[handle] = {draw, triangles.primitive[lane], triangles.origin[lane]};
      handle += any(writer.wrote) ? 1 : 0;
    }
    next_handle_ = handle;
  }

  /// The handles of triangles that some sample shows, in the order of drawing.
  std::span<const int32_t> find_shown() {
    marks_.assign(next_handle_, 0);
    uint8_t* marks = marks_.data();
    for (const auto& block : handles) {
      const int32_t first = block[0][0];
      marks[first] = 1;
      for (const Ints& sample : block) {
        if (bits(equal(sample, first)) == kAllLanes) continue;
#pragma GCC unroll 16
        for (int lane = 0; lane < kLanes; ++lane) marks[sample[lane]] = 1;
      }
    }
    shown_.resize(std::max(shown_.size(), marks_.size()));
    int32_t* shown = shown_.data();
    for (int32_t handle = kFirstHandle, end = next_handle_; handle < end; ++handle) {
      *shown = handle;
      shown += marks[handle];
    }
    return {shown_.data(), shown};
  }

  CoarseDepth coarse;
  Floats depth[kBlocksPerTile][kSamples];
  Ints handles[kBlocksPerTile][kSamples];

 private:
  static constexpr int32_t kMaxHandles = 4 * kBlocksPerTile * kLanes * kSamples;

  template <bool kTests, bool kWrites>
  struct OpaqueWriter {
    Ints handle;
    Mask wrote;
    VisibilityTile& tile;

    TESSERA_LANEWISE void visit(int block, const Mask (&covered)[kSamples], const Floats (&keys)[kSamples]) {
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s) {
        const Floats before = tile.depth[block][s];
        const Mask passed = kTests ? covered[s] & (keys[s] >= before) : covered[s];
        if (kWrites) tile.depth[block][s] = select(passed, keys[s], before);
        tile.handles[block][s] = select(passed, handle, tile.handles[block][s]);
        wrote = wrote | passed;
      }
    }
  };

  HWY_NOINLINE void drop_hidden_handles() {
    std::vector<int32_t> renumbered(next_handle_, kNoHandle);
    renumbered[kSkyHandle] = kSkyHandle;
    const std::span<const int32_t> shown = find_shown();
    next_handle_ = kFirstHandle;
    for (const int32_t handle : shown) renumbered[handle] = add_handle(sources_[handle]);
    for (auto& block : handles) {
      for (Ints& sample : block) sample = gather(renumbered.data(), sample);
    }
  }

  bool depth_filled_ = false, handles_filled_ = false;
  int32_t uniform_handle_ = kNoHandle, next_handle_ = kFirstHandle;
  std::vector<Source> sources_;
  std::vector<uint8_t> marks_;
  std::vector<int32_t> shown_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
