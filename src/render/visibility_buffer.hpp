// Which triangle each sample of a tile shows, and at what depth.
#pragma once

#include <utility>
#include <vector>

#include "raster/coverage.hpp"
#include "raster/z_image.hpp"
#include "render/pass.hpp"
#include "render/visible.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Clearing only takes note. The buffers are filled when something is about to use them, so an empty tile costs
/// nothing.
template <int kSamples>
class VisibilityBuffer {
 public:
  /// Only the rows of blocks that `scissor` touches are used from here on.
  void begin(const Rect& scissor) {
    constexpr int kWavesPerRow = kBlocksPerRow * kParts;
    first_wave_ = scissor.y % kTileSide / kBlockSide * kWavesPerRow;
    end_wave_ = ((scissor.y + scissor.height - 1) % kTileSide / kBlockSide + 1) * kWavesPerRow;
    clear_z();
    clear_handles(kNoHandle);
  }
  int first_wave() const { return first_wave_; }
  int end_wave() const { return end_wave_; }

  void clear_z() { z_filled_ = false; }
  bool has_z() const { return z_filled_; }
  void clear_handles(int32_t handle) {
    uniform_handle_ = handle;
    handles_filled_ = false;
    set_count_ = 1;
  }
  bool has_handles() const { return set_count_ > 1 || uniform_handle_ != kNoHandle; }

  TESSERA_LANEWISE void fill_z() {
    if (HWY_LIKELY(z_filled_)) return;
    z_filled_ = true;
    fill(z, Floats(kClearZ));
    forget_hi_z();
  }
  TESSERA_LANEWISE void fill_handles() {
    if (HWY_LIKELY(handles_filled_)) return;
    handles_filled_ = true;
    fill(handles, Ints(uniform_handle_));
  }
  /// For a draw that may move depth farther.
  void forget_hi_z() {
    hi_z.raised = 0;
    for (Wide<float>& patch : hi_z.farthest) {
      for (int part = 0; part < kParts; ++part) patch.set_part(part, kClearZ);
    }
  }

  /// However many triangles a tile sees, it keeps a bounded number. Past it, call `drop_hidden_sets` or clear.
  bool has_room() const { return set_count_ < kMaxSets; }
  /// Returns the handle of lane 0.
  TESSERA_LANEWISE int32_t add_set(const TileTriangles<kSamples>& triangles, uint32_t draw) {
    const int index = set_count_++;
    if (HWY_UNLIKELY(sets_.size() < static_cast<size_t>(set_count_))) sets_.resize(2 * sets_.size());
    SourceSet& set = sets_[index];
    for (int part = 0; part < kParts; ++part) {
      triangles.primitive.part(part).store(set.primitive + part * kLanes);
      triangles.origin.part(part).store(set.origin + part * kLanes);
    }
    set.draw = draw;
    set.lanes = triangles.lanes;
    return index * kHandlesPerSet;
  }
  /// The same for a set of another buffer.
  int32_t add_set(const SourceSet& set) {
    const int index = set_count_++;
    if (sets_.size() < static_cast<size_t>(set_count_)) sets_.resize(2 * sets_.size());
    sets_[index] = set;
    return index * kHandlesPerSet;
  }
  std::span<const SourceSet> sets() const { return {sets_.data(), static_cast<size_t>(set_count_)}; }
  const SourceSet& set_of(int32_t handle) const { return sets_[handle / kHandlesPerSet]; }

  /// Draws the small triangles of the latest set, which test and write depth.
  HWY_NOINLINE void draw_small(const TileTriangles<kSamples>& triangles, int32_t first_handle) {
    LatestWriter writer{0, *this, first_handle};
    walk_small_triangles(triangles, writer);
  }

  /// As `draw_unordered`, for a triangle that is too thin to raise the Hi-Z.
  TESSERA_LANEWISE void draw_sliver(const Triangle<kSamples>& triangle) {
    UnorderedWriter writer{triangle.handle, *this};
    TriangleWalk(triangle).walk(Occlusion::test, hi_z, writer);
  }

  /// Draws an opaque triangle that tests and writes depth. It need not come in its turn.
  HWY_NOINLINE void draw_unordered(const Triangle<kSamples>& triangle) {
    UnorderedWriter writer{triangle.handle, *this};
    TriangleWalk(triangle).walk(Occlusion::test_and_raise, hi_z, writer);
  }

  /// The depth test, for fragments that may come in any order: the nearer wins, and of two equals the later drawn.
  TESSERA_LANEWISE void write_if_it_wins(int wave, int sample, const Mask& covered, const Floats& depth,
                                         const Ints& handle) {
    const Floats old = z[wave][sample];
    write(wave, sample, covered & ((depth > old) | ((depth >= old) & (handle > handles[wave][sample]))), depth, handle);
  }

  /// To the block's farthest sample.
  TESSERA_LANEWISE void raise_hi_z(unsigned block) {
    Floats farthest = max(z[block * kParts][0], kClearZ);
    for (int i = 1; i < kParts * kSamples; ++i)
      farthest = min(max(z[block * kParts + i / kSamples][i % kSamples], kClearZ), farthest);
    const unsigned column = block % kBlocksPerRow;
    const unsigned row = block / kBlocksPerRow;
    const unsigned patch = row / kBlockSide * kPatchesPerRow + column / kBlockSide;
    hi_z.farthest[patch][row % kBlockSide * kBlockSide + column % kBlockSide] = least(farthest);
    hi_z.raised |= 1U << patch;
  }

  /// Sets `marks[handle]` to 1 for each handle that some sample has, and to 0 for the others. Fills in `only_handle`.
  HWY_NOINLINE void mark_shown(std::vector<int32_t>& marks) {
    marks.assign(static_cast<size_t>(set_count_) * kHandlesPerSet, 0);
    int32_t* mark = marks.data();
    for (int wave = first_wave_, end = end_wave_; wave < end; ++wave) {
      const Ints* samples = handles[wave];
      int32_t only = samples[0][0];
      mark[only] = 1;
      for (int s = 0; s < kSamples; ++s) {
        if (all(equal(samples[s], s == 0 ? Ints(only) : samples[0]))) continue;
        only = kMixed;
#pragma GCC unroll 16
        for (int lane = 0; lane < kLanes; ++lane) mark[samples[s][lane]] = 1;
      }
      only_handle[wave] = only;
    }
  }

  /// Numbers the sets anew, without those that no sample shows.
  HWY_NOINLINE void drop_hidden_sets() {
    std::vector<int32_t> renumbered;
    mark_shown(renumbered);
    int kept = 0;
    for (int set = 0; set < set_count_; ++set) {
      int32_t* own = &renumbered[static_cast<size_t>(set) * kHandlesPerSet];
      if (set > 0 && std::count(own, own + kHandlesPerSet, 1) == 0) continue;
      for (int lane = 0; lane < kHandlesPerSet; ++lane) own[lane] = kept * kHandlesPerSet + lane;
      sets_[kept++] = sets_[set];
    }
    set_count_ = kept;
    for (int wave = first_wave_; wave < end_wave_; ++wave) {
      for (Ints& sample : handles[wave]) sample = gather(renumbered.data(), sample);
    }
  }

  static constexpr int32_t kMixed = -1;

  HiZ hi_z;
  Floats z[kWavesPerTile][kSamples];
  Ints handles[kWavesPerTile][kSamples];
  int32_t only_handle[kWavesPerTile];  ///< The one that all of a wave's samples have, or kMixed.

 private:
  static constexpr int kMaxSets = 2 * kTileSide * kTileSide * kSamples;

  struct LatestWriter {
    Ints handle;
    VisibilityBuffer& buffer;
    int32_t first_handle;

    TESSERA_LANEWISE void begin(int lane) { handle = first_handle + lane; }
    TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[kSamples], const Floats (&depths)[kSamples]) {
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s)
        buffer.write(wave, s, covered[s] & (depths[s] >= buffer.z[wave][s]), depths[s], handle);
    }
  };

  struct UnorderedWriter {
    Ints handle;
    VisibilityBuffer& buffer;

    TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[kSamples], const Floats (&depths)[kSamples]) {
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s) {
        buffer.write_if_it_wins(wave, s, covered[s], depths[s], handle);
      }
    }
  };

  TESSERA_LANEWISE void write(int wave, int sample, const Mask& passed, const Floats& depth, const Ints& handle) {
    z[wave][sample] = select(passed, depth, z[wave][sample]);
    handles[wave][sample] = select(passed, handle, handles[wave][sample]);
  }

  template <typename T>
  HWY_NOINLINE void fill(T (&buffer)[kWavesPerTile][kSamples], const T& value) const {
    const T own = value;
    for (int wave = first_wave_, end = end_wave_; wave < end; ++wave) {
      for (T& sample : buffer[wave]) sample = own;
    }
  }

  int first_wave_ = 0, end_wave_ = 0;
  bool z_filled_ = false, handles_filled_ = false;
  int32_t uniform_handle_ = kNoHandle;
  int set_count_ = 1;
  std::vector<SourceSet> sets_ = std::vector<SourceSet>(64);
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
