// Making full waves for the shading stages. Small triangles and the edges of large ones cover few lanes of a block, so
// their fragments are packed together before they are shaded, and dealt back to their own lanes afterwards.
#pragma once

#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "raster/coverage.hpp"
#include "shade/surfaces.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Fragments in one wave of a tile.
template <int kSamples>
struct Coverage {
  uint16_t wave;
  uint16_t samples[kSamples];  ///< The lanes of each.

  LaneBits in_any() const { return std::accumulate(samples, samples + kSamples, 0U, std::bit_or()); }
  LaneBits in_all() const { return std::accumulate(samples, samples + kSamples, kAllLanes, std::bit_and()); }

  static Coverage whole(int index) {
    Coverage all{static_cast<uint16_t>(index), {}};
    std::fill_n(all.samples, kSamples, kAllLanes);
    return all;
  }
};

/// Use it in rounds: `add` until it is `full`, `finish`, shade into `colors`, `deal_out`, read the items, and `clear`.
template <int kSamples>
class WaveBatcher {
 public:
  static constexpr int kMaxItems = kBatchSize * kLanes;

  /// For a new tile or layer.
  void forget_view() { viewport_ = nullptr; }

  /// For the rounds that follow. `surfaces` may grow meanwhile.
  void begin(const Shader& shader, const Surfaces& surfaces, const TileView& tile) {
    assert(empty());
    if (viewport_ == nullptr) aim(tile);
    shader_ = shader;
    surfaces_ = &surfaces;
    fours_ = Surfaces::fours(shader);
  }

  const Shader& shader() const { return shader_; }
  int size() const { return item_count_; }
  bool empty() const { return item_count_ == 0; }
  bool full() const { return room_ < kLanes; }

  /// Some fragments of one surface. Its planes are cheaper to spread than to gather, so they are packed only if few.
  TESSERA_LANEWISE void add(const Coverage<kSamples>& coverage, int32_t surface) {
    const LaneBits lanes = coverage.in_any();
    if (std::popcount(lanes) <= kLanes / 2) {
      pack(coverage, lanes, surface);
      return;
    }
    if (surface != spread_surface_) {
      spread_surface_ = surface;
      spread_ = next_coefficients();
      surfaces_->spread(surface, fours_, spread_);
    }
    give_own_wave(coverage, lanes, spread_);
  }

  /// Adds as many of `coverages` as there is room for, all of one surface, and returns the rest.
  HWY_NOINLINE std::span<const Coverage<kSamples>> add(std::span<const Coverage<kSamples>> coverages, int32_t surface) {
    auto next = coverages.begin();
    while (next != coverages.end() && !full()) {
      add(*next++, surface);
      if (spread_surface_ != surface) continue;
      // Most that follow are whole. Here they are taken with the counts in registers.
      const Floats* const spread = spread_;
      const int first = wave_count_;
      const int end = first + static_cast<int>(std::min<ptrdiff_t>(room_ / kLanes, coverages.end() - next));
      Item* item = items_ + item_count_;
      int wave = first;
      for (; wave < end && next->in_all() == kAllLanes; ++wave, ++next) {
        *item++ = {*next, static_cast<int16_t>(wave)};
        fragments_[wave].ray_x = ray_x(next->wave);
        fragments_[wave].ray_y = ray_y(next->wave);
        fragments_[wave].coefficients = spread;
      }
      wave_count_ = wave;
      item_count_ += wave - first;
      room_ -= (wave - first) * kLanes;
    }
    return {next, coverages.end()};
  }

  /// Some fragments with a surface for each lane.
  TESSERA_LANEWISE void add(const Coverage<kSamples>& coverage, const Ints& surfaces) {
    const LaneBits lanes = coverage.in_any();
    if (std::popcount(lanes) <= kLanes * 3 / 4) {
      pack(coverage, lanes, compress(surfaces, lanes));
      return;
    }
    int32_t at[kLanes];
    (lanes == kAllLanes ? surfaces : without_gaps(surfaces, lanes)).store(at);
    Floats* coefficients = next_coefficients();
    surfaces_->gather(at, fours_, coefficients);
    give_own_wave(coverage, lanes, coefficients);
  }

  HWY_NOINLINE Batch finish() {
    int count = first_packed_wave_ = wave_count_;
    if (const int packed = packed_count_; packed > 0) {
      Floats(packed_x_[packed - 1]).store(&packed_x_[packed]);
      Floats(packed_y_[packed - 1]).store(&packed_y_[packed]);
      Ints(packed_surfaces_[packed - 1]).store(&packed_surfaces_[packed]);
      for (int first = 0; first < packed; first += kLanes) {
        Floats* coefficients = next_coefficients();
        surfaces_->gather(&packed_surfaces_[first], fours_, coefficients);
        Fragments& f = fragments_[count++];
        f.ray_x = Floats::load(&packed_x_[first]);
        f.ray_y = Floats::load(&packed_y_[first]);
        f.coefficients = coefficients;
      }
    }
    wave_count_ = count;
    const bool divides = fours_ > 0 && viewport_->perspective;
    for (Fragments& f : std::span(fragments_, count)) f.w = divides ? 1.0F / f.at(f.depth_plane()) : Floats(1.0F);
    return {shader_, *viewport_, fragments_, Waves(static_cast<uint32_t>((uint64_t{1} << count) - 1))};
  }

  /// Lays the packed waves' channels out in rows, since one item's fragments may straddle two waves.
  TESSERA_LANEWISE void deal_out(bool alpha_only) {
    for (int wave = first_packed_wave_, first = 0; wave < wave_count_; ++wave, first += kLanes) {
      colors[wave].alpha.store(&packed_channels_[3][first]);
      if (alpha_only) continue;
      colors[wave].rgb.x.store(&packed_channels_[0][first]);
      colors[wave].rgb.y.store(&packed_channels_[1][first]);
      colors[wave].rgb.z.store(&packed_channels_[2][first]);
    }
  }

  /// If so, item i is wave i of the batch.
  bool has_only_own_waves() const { return packed_count_ == 0; }
  const Coverage<kSamples>& coverage(int item) const { return items_[item].coverage; }
  /// In the item's own lanes.
  TESSERA_LANEWISE Floats alpha(int item) const {
    return items_[item].place >= 0 ? colors[items_[item].place].alpha : unpacked(items_[item], 3);
  }
  TESSERA_LANEWISE Rgba color(int index) const {
    const Item& item = items_[index];
    if (item.place < 0) return {{unpacked(item, 0), unpacked(item, 1), unpacked(item, 2)}, unpacked(item, 3)};
    const Rgba& own = colors[item.place];
    return {{own.rgb.x, own.rgb.y, own.rgb.z}, own.alpha};
  }

  void clear() {
    item_count_ = wave_count_ = packed_count_ = coefficient_count_ = 0;
    room_ = kMaxItems;
    spread_surface_ = -1;
  }

  Rgba colors[kBatchSize];

 private:
  struct Item {
    Coverage<kSamples> coverage;
    int16_t place;  ///< Its wave of the batch, or the complement of its first packed lane.
  };

  HWY_NOINLINE void aim(const TileView& tile) {
    const Viewport& viewport = *(viewport_ = tile.viewport);
    const glm::vec2 center_offset(0.5F - viewport.cx, 0.5F - viewport.cy);
    const glm::vec2 pixel_size(1 / viewport.fx, 1 / viewport.fy);
    const glm::ivec2 corner(tile.left(), tile.top());
    for (int i = 0; i < kBlocksPerRow; ++i) {
      for (int part = 0; part < kParts; ++part) {
        ray_x_[i][part] = (to_floats(lane_column(part) + (corner.x + i * kBlockSide)) + center_offset.x) * pixel_size.x;
        ray_y_[i][part] = (to_floats(lane_row(part) + (corner.y + i * kBlockSide)) + center_offset.y) * pixel_size.y;
      }
    }
  }
  const Floats& ray_x(unsigned wave) const { return ray_x_[wave / kParts % kBlocksPerRow][wave % kParts]; }
  const Floats& ray_y(unsigned wave) const { return ray_y_[wave / kParts / kBlocksPerRow][wave % kParts]; }

  // Lanes with no fragment repeat one that is real, so that they never ask for more work than the others do.
  template <typename T>
  static TESSERA_LANEWISE Lanes<T> without_gaps(const Lanes<T>& values, LaneBits lanes) {
    return select(mask_of(lanes), values, permute(values, first_lane(lanes)));
  }

  TESSERA_LANEWISE void give_own_wave(const Coverage<kSamples>& coverage, LaneBits lanes, const Floats* coefficients) {
    assert(!full());
    const int wave = wave_count_++;
    room_ -= kLanes;
    items_[item_count_++] = {coverage, static_cast<int16_t>(wave)};
    Floats x = ray_x(coverage.wave);
    Floats y = ray_y(coverage.wave);
    if (lanes != kAllLanes) x = without_gaps(x, lanes), y = without_gaps(y, lanes);
    fragments_[wave].ray_x = x;
    fragments_[wave].ray_y = y;
    fragments_[wave].coefficients = coefficients;
  }

  TESSERA_LANEWISE void pack(const Coverage<kSamples>& coverage, LaneBits lanes, const Ints& surfaces) {
    assert(!full() && lanes != 0);
    const int first = packed_count_;
    packed_count_ = first + std::popcount(lanes);
    room_ -= std::popcount(lanes);
    items_[item_count_++] = {coverage, static_cast<int16_t>(~first)};
    const Floats x = compress(ray_x(coverage.wave), lanes);
    const Floats y = compress(ray_y(coverage.wave), lanes);
    x.store(&packed_x_[first]);
    y.store(&packed_y_[first]);
    surfaces.store(&packed_surfaces_[first]);
  }

  TESSERA_LANEWISE Floats unpacked(const Item& item, int channel) const {
    return expand(Floats::load(&packed_channels_[channel][~item.place]), item.coverage.in_any());
  }

  Floats* next_coefficients() {
    return coefficients_ + std::exchange(coefficient_count_, coefficient_count_ + 4 * fours_);
  }

  Fragments fragments_[kBatchSize];
  Floats coefficients_[kBatchSize * 4 * Surfaces::kMaxFours];
  Floats ray_x_[kBlocksPerRow][kParts], ray_y_[kBlocksPerRow][kParts];  ///< By a block's column, and by its row.
  alignas(64) float packed_x_[kMaxItems + kWide];
  alignas(64) float packed_y_[kMaxItems + kWide];
  alignas(64) int32_t packed_surfaces_[kMaxItems + kWide];
  alignas(64) float packed_channels_[4][kMaxItems + kWide] = {};
  Item items_[kMaxItems];
  int item_count_ = 0, wave_count_ = 0, packed_count_ = 0, coefficient_count_ = 0, first_packed_wave_ = 0;
  int room_ = kMaxItems;  ///< In lanes.
  int32_t spread_surface_ = -1;
  Floats* spread_ = nullptr;

  Shader shader_;
  const Surfaces* surfaces_ = nullptr;
  const Viewport* viewport_ = nullptr;
  int fours_ = 0;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
