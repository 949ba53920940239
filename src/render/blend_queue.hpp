#pragma once

#include <span>
#include <vector>

#include "render/wave_batcher.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The blended fragments that have passed the depth test, in the order of drawing. They are shaded after the opaque
/// ones, and only where no later opaque triangle has covered them.
template <int kSamples>
class BlendQueue {
 public:
  /// The waves of one triangle.
  struct Run {
    int32_t handle;
    uint32_t first, count;
  };

  bool empty() const { return runs_.empty(); }
  /// Past it, the tile is to be resolved.
  bool has_room() const { return count_ < kMaxWaves; }
  void clear() {
    runs_.clear();
    count_ = 0;
    may_be_covered_ = 0;
  }

  /// Where to write up to one coverage for each wave of the tile. `close` takes the end of those written.
  Coverage<kSamples>* open() {
    if (waves_.size() <= count_ + kWavesPerTile) waves_.resize(2 * (size_t{count_} + kWavesPerTile));
    return waves_.data() + count_;
  }
  void close(int32_t handle, const Coverage<kSamples>* end) {
    const auto count = static_cast<uint32_t>(end - waves_.data()) - count_;
    if (count > 0) runs_.push_back({handle, count_, count});
    count_ += count;
  }

  /// Adds one wave, to the last run if that is the same triangle's.
  void add(int32_t handle, const Coverage<kSamples>& coverage) {
    *open() = coverage;
    if (runs_.empty() || runs_.back().handle != handle) runs_.push_back({handle, count_, 0});
    ++runs_.back().count;
    ++count_;
  }

  /// To be called for each opaque draw.
  void expect_cover() { may_be_covered_ = runs_.size(); }
  /// Takes away the samples that have a greater handle, and so were drawn over later.
  HWY_NOINLINE void drop_covered(const Ints (&handles)[kWavesPerTile][kSamples]) {
    for (Run& run : std::span(runs_).first(may_be_covered_)) {
      Coverage<kSamples>* kept = &waves_[run.first];
      const Ints handle = run.handle;
      for (Coverage<kSamples> coverage : waves(run)) {
        for (int s = 0; s < kSamples; ++s) coverage.samples[s] &= bits(handles[coverage.wave][s] < handle);
        *kept = coverage;
        kept += coverage.in_any() != 0 ? 1 : 0;
      }
      run.count = static_cast<uint32_t>(kept - &waves_[run.first]);
    }
    std::erase_if(runs_, [](const Run& run) { return run.count == 0; });
  }

  std::span<const Run> runs() const { return runs_; }
  std::span<const Coverage<kSamples>> waves(const Run& run) const { return {&waves_[run.first], run.count}; }

 private:
  static constexpr uint32_t kMaxWaves = 64 * kWavesPerTile;

  std::vector<Run> runs_;
  std::vector<Coverage<kSamples>> waves_;  ///< It only ever grows.
  uint32_t count_ = 0;
  size_t may_be_covered_ = 0;  ///< The runs that an opaque draw has followed.
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
