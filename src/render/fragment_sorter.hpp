// An A-buffer (Carpenter, 1984): it keeps every blended fragment of a tile, and gives them back from far to near at
// each sample. Of two at one depth, the earlier drawn comes first.
//
// Sorting each sample's list would be slow, and would leave nothing to shade together. So the pieces, each the part of
// a triangle in one wave, are sorted whole. Only the samples for which that order is wrong, as where triangles cross,
// are sorted on their own. Every piece then gets a level above all that lie behind it, and the levels are drawn in
// turn.
#pragma once

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include "base/simd_moves.hpp"
#include "render/wave_batcher.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

template <int kSamples>
class FragmentSorter {
 public:
  /// Fragments of one triangle, none of which must be drawn after another in its level.
  struct Sorted {
    uint32_t level, piece;
    Coverage<kSamples> coverage;
  };

  bool empty() const { return pieces_.empty(); }
  void clear() {
    pieces_.clear();
    depths_.clear();
  }

  /// Handles come in rising order, and `coverage` is not empty.
  HWY_NOINLINE void add(const Coverage<kSamples>& coverage, const Floats (&z)[kSamples], int32_t handle) {
    Floats farthest = kInfinity;
    const size_t first = pieces_.empty() ? 0 : depths_.size() - kLanes;
    size_t end = first;
    for (int s = 0; s < kSamples; ++s) {
      const Floats ordered = max(z[s], -kInfinity);  // A NaN counts as the farthest.
      farthest = select(mask_of(coverage.samples[s]), min(ordered, farthest), farthest);
      depths_.resize(end + kLanes);
      compress(ordered, coverage.samples[s]).store(&depths_[end]);
      end += std::popcount(coverage.samples[s]);
    }
    depths_.resize(end + kLanes);
    pieces_.push_back({first, least(farthest), handle, coverage});
  }

  int32_t handle(uint32_t piece) const { return pieces_[piece].handle; }
  /// Only the piece's own lanes mean anything.
  TESSERA_LANEWISE void find_z(uint32_t piece, Floats (&z)[kSamples]) const {
    const float* next = &depths_[pieces_[piece].first_depth];
    for (int s = 0; s < kSamples; ++s) {
      const LaneBits lanes = pieces_[piece].coverage.samples[s];
      z[s] = expand(Floats::load(next), lanes);
      next += std::popcount(lanes);
    }
  }

  /// By level, and within one in the order of drawing.
  HWY_NOINLINE std::span<const Sorted> sort() {
    ranks_.clear();
    for (uint32_t i = 0; i < pieces_.size(); ++i) ranks_.push_back({pieces_[i].coverage.wave, pieces_[i].farthest, i});
    std::sort(ranks_.begin(), ranks_.end());
    sorted_.clear();
    for (auto first = ranks_.begin(); first != ranks_.end();) {
      const auto end = std::find_if(first, ranks_.end(), [&](const Rank& rank) { return rank.place != first->place; });
      level_wave({first, end});
      first = end;
    }
    std::sort(sorted_.begin(), sorted_.end(),
              [](const Sorted& a, const Sorted& b) { return std::tie(a.level, a.piece) < std::tie(b.level, b.piece); });
    join_samples();
    return sorted_;
  }

 private:
  static constexpr float kInfinity = std::numeric_limits<float>::infinity();

  struct Piece {
    size_t first_depth;
    float farthest;
    int32_t handle;
    Coverage<kSamples> coverage;
  };

  /// Reversed z, so the farthest is first.
  struct Rank {
    uint32_t place;  ///< A wave of the tile, or a sample of a wave.
    float z;
    uint32_t piece;

    bool operator<(const Rank& other) const {
      return std::tie(place, z, piece) < std::tie(other.place, other.z, other.piece);
    }
  };

  // The samples at which some piece lies behind one that is ranked before it.
  TESSERA_LANEWISE Coverage<kSamples> find_tangles(std::span<const Rank> ranks) const {
    Coverage<kSamples> tangled{};
    Floats last_z[kSamples];
    Ints last_piece[kSamples];
    for (int s = 0; s < kSamples; ++s) last_z[s] = -kInfinity, last_piece[s] = 0;
    for (const Rank& rank : ranks) {
      Floats z[kSamples];
      find_z(rank.piece, z);
      const Ints piece = static_cast<int32_t>(rank.piece);
      for (int s = 0; s < kSamples; ++s) {
        const Mask covered = mask_of(pieces_[rank.piece].coverage.samples[s]);
        tangled.samples[s] |= bits(covered & ((z[s] < last_z[s]) | ((z[s] <= last_z[s]) & (piece < last_piece[s]))));
        last_z[s] = select(covered, z[s], last_z[s]);
        last_piece[s] = select(covered, piece, last_piece[s]);
      }
    }
    return tangled;
  }

  HWY_NOINLINE void level_wave(std::span<const Rank> ranks) {
    const Coverage<kSamples> tangled = find_tangles(ranks);
    Ints heights[kSamples];
    for (Ints& height : heights) height = 0;
    for (const Rank& rank : ranks) {
      Coverage<kSamples> plain = pieces_[rank.piece].coverage;
      Ints below = 0;
      for (int s = 0; s < kSamples; ++s) {
        plain.samples[s] &= ~tangled.samples[s];
        below = select(mask_of(plain.samples[s]), max(below, heights[s]), below);
      }
      if (plain.in_any() == 0) continue;
      const int32_t level = greatest(below);
      for (int s = 0; s < kSamples; ++s) heights[s] = select(mask_of(plain.samples[s]), Ints(level + 1), heights[s]);
      sorted_.push_back({static_cast<uint32_t>(level), rank.piece, plain});
    }
    if (tangled.in_any() != 0) level_samples(ranks, tangled);
  }

  HWY_NOINLINE void level_samples(std::span<const Rank> ranks, const Coverage<kSamples>& tangled) {
    sample_ranks_.clear();
    for (const Rank& rank : ranks) {
      Floats z[kSamples];
      find_z(rank.piece, z);
      for (int s = 0; s < kSamples; ++s) {
        for (const int lane : SetBits<LaneBits>(pieces_[rank.piece].coverage.samples[s] & tangled.samples[s]))
          sample_ranks_.push_back({static_cast<uint32_t>(s * kLanes + lane), z[s][lane], rank.piece});
      }
    }
    std::sort(sample_ranks_.begin(), sample_ranks_.end());
    uint32_t level = 0;
    for (size_t i = 0; i < sample_ranks_.size(); ++i) {
      const Rank& rank = sample_ranks_[i];
      level = i > 0 && rank.place == sample_ranks_[i - 1].place ? level + 1 : 0;
      Coverage<kSamples> one{pieces_[rank.piece].coverage.wave, {}};
      one.samples[rank.place / kLanes] = 1U << rank.place % kLanes;
      sorted_.push_back({level, rank.piece, one});
    }
  }

  // Puts together again the samples of a piece that have come to one level.
  void join_samples() {
    size_t count = 0;
    for (const Sorted& next : sorted_) {
      if (count == 0 || sorted_[count - 1].level != next.level || sorted_[count - 1].piece != next.piece) {
        sorted_[count++] = next;
      } else {
        for (int s = 0; s < kSamples; ++s) sorted_[count - 1].coverage.samples[s] |= next.coverage.samples[s];
      }
    }
    sorted_.resize(count);
  }

  std::vector<Piece> pieces_;
  std::vector<float> depths_;  ///< Those of each piece's samples, packed, and then room to load a whole register.
  std::vector<Rank> ranks_, sample_ranks_;
  std::vector<Sorted> sorted_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
