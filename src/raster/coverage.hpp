// Which samples of a tile a triangle covers, and how deep it is at each.
#pragma once

#include <algorithm>

#include "raster/setup.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A patch is 4x4 blocks, so that one vector can judge them all.
inline constexpr int kPatchesPerRow = kBlocksPerRow / kBlockSide;

/// For each block, a depth key that none of its samples is farther than. It changes no pixel.
struct CoarseDepth {
  Floats farthest[kPatchesPerRow * kPatchesPerRow];
};

/// What a triangle may do with the coarse depth. It may raise it only if it writes every sample that passes the test.
enum class Occlusion { ignore, test, test_and_raise };

/// One triangle of a set, spread over the pixels of a block.
template <int kSamples>
class TriangleWalk {
 public:
  TESSERA_LANEWISE TriangleWalk(const TileTriangles<kSamples>& t, int lane)
      : t_(t),
        lane_(lane),
        key_(t.key[lane]),
        key_per_column_(t.key_per_column[lane]),
        key_per_row_(t.key_per_row[lane]),
        dx_(to_floats(lane_column()) + t.dx[lane]),
        dy_(to_floats(lane_row()) + t.dy[lane]) {
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) {
      edge_[e] = lane_column() * t.per_column[e][lane] + lane_row() * t.per_row[e][lane] + t.start[0][e][lane];
    }
  }

  /// Calls `visitor.visit(block, covered, keys)` for the blocks in which the triangle may show. Both arrays go by
  /// sample.
  template <typename Visitor>
  TESSERA_LANEWISE void walk(Occlusion occlusion, CoarseDepth& coarse, Visitor& visitor) const {
    const int left = t_.blocks.left[lane_];
    const int top = t_.blocks.top[lane_];
    const int right = t_.blocks.right[lane_];
    const int bottom = t_.blocks.bottom[lane_];
    if (right == left && bottom == top) {
      visit(top * kBlocksPerRow + left, edge_, dx_, dy_, visitor);
      return;
    }
    if (right - left + bottom - top <= kLargestDirectWalk) {
      walk_every_block(visitor);
      return;
    }
    const BlockEdges edges = block_edges();
    for (int row = top & -kBlockSide; row <= bottom; row += kBlockSide) {
      for (int column = left & -kBlockSide; column <= right; column += kBlockSide) {
        walk_patch(edges, column, row, occlusion,
                   coarse.farthest[row / kBlockSide * kPatchesPerRow + column / kBlockSide], visitor);
      }
    }
  }

 private:
  /// Past this many blocks across plus down, it pays to find out first which of them matter.
  static constexpr int kLargestDirectWalk = kSamples == 1 ? 4 : 2;

  TESSERA_LANEWISE Floats key_at(const Floats& dx, const Floats& dy) const {
    const Floats key = key_ + (key_per_column_ * dx + key_per_row_ * dy);
    return HWY_UNLIKELY(t_.clamps_depth) ? clamp(key, t_.lowest_key, t_.highest_key) : key;
  }

  /// An edge at `sample`, less the same edge at the first one.
  TESSERA_LANEWISE int32_t sample_offset(int sample, int edge) const {
    return t_.start[sample][edge][lane_] - t_.start[0][edge][lane_];
  }

  template <typename Visitor>
  TESSERA_LANEWISE void visit(int block, const Ints (&edge)[3], const Floats& dx, const Floats& dy,
                              Visitor& visitor) const {
    Mask covered[kSamples];
    Floats keys[kSamples];
#pragma GCC unroll 4
    for (int s = 0; s < kSamples; ++s) {
      const Subpixel at = sample_position(kSamples, s);
      covered[s] =
          ((edge[0] + sample_offset(s, 0)) | (edge[1] + sample_offset(s, 1)) | (edge[2] + sample_offset(s, 2))) > -1;
      keys[s] = key_at(dx + static_cast<float>(at.x) / kSubpixels, dy + static_cast<float>(at.y) / kSubpixels);
    }
    visitor.visit(block, covered, keys);
  }

  template <typename Visitor>
  TESSERA_LANEWISE void walk_every_block(Visitor& visitor) const {
    const int left = t_.blocks.left[lane_];
    const int right = t_.blocks.right[lane_];
    const int bottom = t_.blocks.bottom[lane_];
    Ints row_edge[3] = {edge_[0], edge_[1], edge_[2]};
    Floats dy = dy_;
    for (int row = t_.blocks.top[lane_]; row <= bottom; ++row) {
      Ints edge[3] = {row_edge[0], row_edge[1], row_edge[2]};
      Floats dx = dx_;
      for (int column = left; column <= right; ++column) {
        visit(row * kBlocksPerRow + column, edge, dx, dy, visitor);
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) edge[e] = edge[e] + t_.per_column[e][lane_] * kBlockSide;
        dx = dx + float{kBlockSide};
      }
#pragma GCC unroll 3
      for (int e = 0; e < 3; ++e) row_edge[e] = row_edge[e] + t_.per_row[e][lane_] * kBlockSide;
      dy = dy + float{kBlockSide};
    }
  }

  /// By edge, with a block of a patch in each lane.
  struct BlockEdges {
    Ints step[3];            ///< From the patch's first block.
    Ints most[3], least[3];  ///< Added to a step, these bound the edge over a block's samples.
  };

  TESSERA_LANEWISE BlockEdges block_edges() const {
    BlockEdges edges;
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) {
      const int32_t a = t_.per_column[e][lane_];
      const int32_t b = t_.per_row[e][lane_];
      int32_t most = t_.start[0][e][lane_];
      int32_t least = most;
      for (int s = 1; s < kSamples; ++s) {
        most = std::max(most, t_.start[s][e][lane_]);
        least = std::min(least, t_.start[s][e][lane_]);
      }
      edges.step[e] = shift_left<2>(edge_[e] - t_.start[0][e][lane_]);
      edges.most[e] = most + (kBlockSide - 1) * (std::max(a, 0) + std::max(b, 0));
      edges.least[e] = least + (kBlockSide - 1) * (std::min(a, 0) + std::min(b, 0));
    }
    return edges;
  }

  /// Here each lane is a block of the patch that starts at block (`column`, `row`).
  template <typename Visitor>
  TESSERA_LANEWISE void walk_patch(const BlockEdges& edges, int column, int row, Occlusion occlusion, Floats& farthest,
                                   Visitor& visitor) const {
    const int first_across = (column - t_.blocks.left[lane_]) * kBlockSide;
    const int first_down = (row - t_.blocks.top[lane_]) * kBlockSide;
    const Ints across = shift_left<2>(lane_column()) + first_across;
    const Ints down = shift_left<2>(lane_row()) + first_down;
    const Floats shift_x = to_floats(across);
    const Floats shift_y = to_floats(down);
    // Rounding keeps the order of its inputs, so no sample's key lies outside those of its block's corners.
    const Floats near_x = select(key_per_column_ > 0.0F, Floats(kBlockSide), Floats(0.0F));
    const Floats near_y = select(key_per_row_ > 0.0F, Floats(kBlockSide), Floats(0.0F));
    const Floats dx = shift_x + t_.dx[lane_];
    const Floats dy = shift_y + t_.dy[lane_];
    const LaneBits hidden = occlusion == Occlusion::ignore ? 0 : bits(key_at(dx + near_x, dy + near_y) < farthest);
    if (hidden == kAllLanes) return;

    Ints step[3];
    Ints best = across | down | (t_.blocks.right[lane_] - column - lane_column()) |
                (t_.blocks.bottom[lane_] - row - lane_row());
    Ints worst = best;
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) {
      step[e] = edges.step[e] + (first_across * t_.per_column[e][lane_] + first_down * t_.per_row[e][lane_]);
      best = best | (step[e] + edges.most[e]);
      worst = worst | (step[e] + edges.least[e]);
    }
    if (occlusion == Occlusion::test_and_raise) {
      const Floats far_key = key_at(dx + (float{kBlockSide} - near_x), dy + (float{kBlockSide} - near_y));
      farthest = select(worst < 0, farthest, max(far_key, farthest));
    }
    LaneBits blocks = kAllLanes & ~(hidden | bits(best < 0));
    for (; blocks != 0; blocks &= blocks - 1) {
      const int i = first_lane(blocks);
      const Ints edge[3] = {edge_[0] + step[0][i], edge_[1] + step[1][i], edge_[2] + step[2][i]};
      visit((row + (i >> 2)) * kBlocksPerRow + column + (i & 3), edge, dx_ + shift_x[i], dy_ + shift_y[i], visitor);
    }
  }

  const TileTriangles<kSamples>& t_;
  const int lane_;
  const Floats key_, key_per_column_, key_per_row_, dx_, dy_;
  Ints edge_[3];  ///< At the first sample of the first block.
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
