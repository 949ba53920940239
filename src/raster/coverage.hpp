// Which samples of a tile a triangle covers, and how deep it is at each. Both walks call
// `visitor.visit(wave, covered, z)`, whose arrays go by sample.
#pragma once

#include <algorithm>

#include "base/set_bits.hpp"
#include "raster/setup.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// A wave is the pixels that one register holds: a block, or a part of one. A tile's are numbered block by block.
inline constexpr int kWavesPerTile = kBlocksPerTile * kParts;

/// For each block of each patch, a window z that none of its samples is farther than (Greene, Kass and Miller,
/// "Hierarchical Z-Buffer Visibility", 1993). It only skips work.
struct HiZ {
  Wide<float> farthest[kPatchesPerRow * kPatchesPerRow];
  WideBits raised;  ///< The patches in which any is above kClearZ.
};

/// What a triangle may do with the Hi-Z. It may raise it only if it writes every sample that passes the test.
enum class Occlusion { ignore, test, test_and_raise };

/// The pixels of each block of a patch, from the patch's corner.
struct PatchPixels {
  Wide<int32_t> xy[kWide];  ///< As halves of one word.
  Wide<float> x[kWide], y[kWide];
};

inline constexpr PatchPixels kPatchPixels = [] {
  PatchPixels pixels{};
  for (int block = 0; block < kWide; ++block) {
    for (int pixel = 0; pixel < kWide; ++pixel) {
      const int x = block % kBlockSide * kBlockSide + pixel % kBlockSide;
      const int y = block / kBlockSide * kBlockSide + pixel / kBlockSide;
      pixels.xy[block].values[pixel] = x | y << 16;
      pixels.x[block].values[pixel] = static_cast<float>(x);
      pixels.y[block].values[pixel] = static_cast<float>(y);
    }
  }
  return pixels;
}();

/// Window z at each sample of pixels whose first samples are (dx, dy) from the plane's anchor.
template <int kSamples>
TESSERA_LANEWISE void z_at_samples(const DepthPlane& plane, const Floats& dx, const Floats& dy, Floats (&z)[kSamples]) {
  constexpr Subpixel kFirst = sample_position(kSamples, 0);
  z[0] = plane.z + (plane.dz_dx * dx + plane.dz_dy * dy);
#pragma GCC unroll 3
  for (int s = 1; s < kSamples; ++s) {
    const Subpixel at = sample_position(kSamples, s);
    z[s] = plane.z + (plane.dz_dx * (dx + static_cast<float>(at.x - kFirst.x) / kSubpixels) +
                      plane.dz_dy * (dy + static_cast<float>(at.y - kFirst.y) / kSubpixels));
  }
}

/// Visits one of the 4x4 blocks from the first of the small triangle in `lane`.
template <int kSamples, typename Visitor>
TESSERA_LANEWISE void visit_small_block(const TileTriangles<kSamples>& t, int lane, unsigned cell, Visitor& visitor) {
  const auto column = static_cast<int>(cell % kBlockSide);
  const auto row = static_cast<int>(cell / kBlockSide);
  const int block = (t.top[lane] + row) * kBlocksPerRow + t.left[lane] + column;
  for (int part = 0; part < kParts; ++part) {
    const Ints xy = kPatchPixels.xy[cell].part(part);
    const Ints step[3] = {dot_halves(xy, t.ab[0][lane]), dot_halves(xy, t.ab[1][lane]), dot_halves(xy, t.ab[2][lane])};
    Mask covered[kSamples];
#pragma GCC unroll 4
    for (int s = 0; s < kSamples; ++s) {
      covered[s] =
          ((step[0] + t.start[s][0][lane]) | (step[1] + t.start[s][1][lane]) | (step[2] + t.start[s][2][lane])) > -1;
    }
    Floats z[kSamples];
    z_at_samples({t.z[lane], t.dz_dx[lane], t.dz_dy[lane]}, kPatchPixels.x[cell].part(part) + t.dx[lane],
                 kPatchPixels.y[cell].part(part) + t.dy[lane], z);
    visitor.visit(block * kParts + part, covered, z);
  }
}

/// Walks all of the small triangles of a set, in order, and calls `visitor.begin(lane)` before each block. One loop
/// takes the blocks of four triangles, because mispredicting the end of a loop costs as much as drawing a block.
template <int kSamples, typename Visitor>
TESSERA_LANEWISE void walk_small_triangles(const TileTriangles<kSamples>& t, Visitor& visitor) {
  static_assert(std::endian::native == std::endian::little);
  for (int first = 0; (t.small >> first) != 0; first += 4) {
    uint64_t blocks;
    std::memcpy(&blocks, t.touched + first, sizeof blocks);
    for (const unsigned bit : SetBits(blocks)) {
      const int lane = first + static_cast<int>(bit / kWide);
      visitor.begin(lane);
      visit_small_block(t, lane, bit % kWide, visitor);
    }
  }
}

/// One triangle of a set, which can wait for its turn when the set is gone. The members are those of TileTriangles.
template <int kSamples>
struct Triangle {
  int32_t a[3], b[3], start[kSamples][3];
  float z, dz_dx, dz_dy, dx, dy;
  float lowest_z, highest_z;  ///< If it clamps depth.
  int32_t handle;
  uint8_t left, top, right, bottom;
  bool clamps_depth;

  /// Leaves `handle` and the depth clamp to the caller.
  TESSERA_LANEWISE void take(const TileTriangles<kSamples>& t, int lane) {
    for (int e = 0; e < 3; ++e) {
      a[e] = t.a[e][lane];
      b[e] = t.b[e][lane];
      for (int s = 0; s < kSamples; ++s) start[s][e] = t.start[s][e][lane];
    }
    z = t.z[lane], dz_dx = t.dz_dx[lane], dz_dy = t.dz_dy[lane], dx = t.dx[lane], dy = t.dy[lane];
    left = t.left[lane], top = t.top[lane], right = t.right[lane], bottom = t.bottom[lane];
  }

  /// The plane's window z at the middle of the box.
  float middle_z() const {
    constexpr int kHalfBlock = kBlockSide / 2;
    return z + dz_dx * (dx + static_cast<float>((right - left + 1) * kHalfBlock)) +
           dz_dy * (dy + static_cast<float>((bottom - top + 1) * kHalfBlock));
  }
};

/// Walks one triangle of any size, from the tile to patches, blocks and samples, as Abrash describes in "Rasterization
/// on Larrabee" (2009).
///
/// At each level a lane is a square of side n. Edges and z are linear, so over a square each is greatest at the corner
/// that its gradient points to, and least at the opposite one:
///
///     E_most = E + (n - 1) (max(a, 0) + max(b, 0))     E_least = E + (n - 1) (min(a, 0) + min(b, 0))
///
/// A square is outside if any E_most < 0, covered if all E_least >= 0, and hidden if z_most < the Hi-Z. Rounding keeps
/// the order of its inputs, so no sample's z lies outside those of its block's corners.
template <int kSamples>
class TriangleWalk {
 public:
  TESSERA_LANEWISE explicit TriangleWalk(const Triangle<kSamples>& t) : t_(t), plane_{t.z, t.dz_dx, t.dz_dy} {
    const Ints first_column = t.left * kBlockSide;
    const Ints first_row = t.top * kBlockSide;
    for (int part = 0; part < kParts; ++part) {
      const Ints column = shift_left<2>(lane_column(part));
      const Ints row = shift_left<2>(lane_row(part));
      Ints most = (t.right - column) | (t.bottom - row) | (column + (kBlockSide - 1 - t.left)) |
                  (row + (kBlockSide - 1 - t.top));
#pragma GCC unroll 3
      for (int e = 0; e < 3; ++e) {
        const Ints a = t.a[e];
        const Ints b = t.b[e];
        Ints high = t.start[0][e];
        Ints low = high;
        for (int s = 1; s < kSamples; ++s) high = max(high, t.start[s][e]), low = min(low, t.start[s][e]);
        const Ints rise = max(a, 0) + max(b, 0);
        const Ints fall = (a + b) - rise;
        const Ints step = lane_column(part) * a + lane_row(part) * b;
        const Ints to_patch = shift_left<4>(step) - (first_column * a + first_row * b);
        to_pixel_[e][part] = step;
        to_block_[e].set_part(part, shift_left<2>(step));
        to_patch_[e].set_part(part, to_patch);
        block_most_[e][part] = shift_left<2>(step + rise) + (high - rise);
        block_least_[e][part] = shift_left<2>(step + fall) + (low - fall);
        most = most | (to_patch + shift_left<4>(rise) + (high - rise));
      }
      patches_ |= as_part(bits(most > -1), part);
    }
  }

  template <typename Visitor>
  TESSERA_LANEWISE void walk(Occlusion occlusion, HiZ& hi_z, Visitor& visitor) const {
    static_assert(kPatchesPerRow == kBlockSide);
    // All are judged first, so that no loop over blocks waits to learn its length.
    PatchBlocks judged[kWide];
    for (const unsigned patch : SetBits(patches_)) judged[patch] = judge_patch(patch, occlusion, hi_z);
    for (const unsigned patch : SetBits(patches_)) {
      if (judged[patch].partial != 0) walk_patch<false>(patch, judged[patch].partial, visitor);
      if (judged[patch].whole != 0) walk_patch<true>(patch, judged[patch].whole, visitor);
    }
  }

 private:
  struct PatchBlocks {
    WideBits partial, whole;  ///< By how much of them is covered.
  };

  TESSERA_LANEWISE Floats clamped(const Floats& z) const {
    return HWY_UNLIKELY(t_.clamps_depth) ? clamp(z, t_.lowest_z, t_.highest_z) : z;
  }
  /// At (x, y) pixels from the corners of the blocks that are `across` and `down` from the triangle's first.
  TESSERA_LANEWISE Floats z_in_block(const Ints& across, const Ints& down, float x, float y) const {
    constexpr Subpixel kFirst = sample_position(kSamples, 0);
    const Floats dx = to_floats(shift_left<2>(across)) + (t_.dx - float{kFirst.x} / kSubpixels) + x;
    const Floats dy = to_floats(shift_left<2>(down)) + (t_.dy - float{kFirst.y} / kSubpixels) + y;
    return clamped(plane_.z + (plane_.dz_dx * dx + plane_.dz_dy * dy));
  }

  /// Here each lane is a block of the patch.
  TESSERA_LANEWISE PatchBlocks judge_patch(unsigned patch, Occlusion occlusion, HiZ& hi_z) const {
    const float near_x = t_.dz_dx > 0 ? kBlockSide : 0;
    const float near_y = t_.dz_dy > 0 ? kBlockSide : 0;
    const bool may_be_hidden = occlusion != Occlusion::ignore && (hi_z.raised >> patch & 1) != 0;
    Wide<float>& farthest = hi_z.farthest[patch];
    PatchBlocks blocks{0, 0};
    for (int part = 0; part < kParts; ++part) {
      const Ints across = lane_column(part) + static_cast<int>(patch % kPatchesPerRow * kBlockSide - t_.left);
      const Ints down = lane_row(part) + static_cast<int>(patch / kPatchesPerRow * kBlockSide - t_.top);
      const LaneBits hidden = may_be_hidden ? bits(z_in_block(across, down, near_x, near_y) < farthest.part(part)) : 0;
      if (hidden == kAllLanes) continue;

      Ints most = across | down | ((t_.right - t_.left) - across) | ((t_.bottom - t_.top) - down);
      Ints least = most;
#pragma GCC unroll 3
      for (int e = 0; e < 3; ++e) {
        most = most | (block_most_[e][part] + to_patch_[e][patch]);
        least = least | (block_least_[e][part] + to_patch_[e][patch]);
      }
      if (occlusion == Occlusion::test_and_raise && !all(least < 0)) {
        const Floats far_z = z_in_block(across, down, kBlockSide - near_x, kBlockSide - near_y);
        farthest.set_part(part, select(least < 0, farthest.part(part), max(far_z, farthest.part(part))));
        hi_z.raised |= 1U << patch;
      }
      const LaneBits seen = kAllLanes & ~(hidden | bits(most < 0));
      blocks.partial |= as_part(seen & bits(least < 0), part);
      blocks.whole |= as_part(seen & ~bits(least < 0), part);
    }
    return blocks;
  }

  template <bool kWhole, typename Visitor>
  TESSERA_LANEWISE void walk_patch(unsigned patch, WideBits blocks, Visitor& visitor) const {
    const unsigned column = patch % kPatchesPerRow * kBlockSide;
    const unsigned row = patch / kPatchesPerRow * kBlockSide;
    const Floats dx = t_.dx + static_cast<float>((static_cast<int>(column) - t_.left) * kBlockSide);
    const Floats dy = t_.dy + static_cast<float>((static_cast<int>(row) - t_.top) * kBlockSide);
    const bool clamps = t_.clamps_depth;
    Ints in_first_block[3][kParts];  // At the first sample.
    int32_t to_sample[kSamples][3];
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) {
      for (int part = 0; part < kParts; ++part)
        in_first_block[e][part] = to_pixel_[e][part] + to_patch_[e][patch] + t_.start[0][e];
      for (int s = 0; s < kSamples; ++s)
        to_sample[s][e] = static_cast<int32_t>(int64_t{t_.start[s][e]} - t_.start[0][e]);
    }
    for (const unsigned cell : SetBits(blocks)) {
      const unsigned block = (row + cell / kBlockSide) * kBlocksPerRow + column + cell % kBlockSide;
      for (int part = 0; part < kParts; ++part) {
        Mask covered[kSamples];
        Floats z[kSamples];
        z_at_samples(plane_, kPatchPixels.x[cell].part(part) + dx, kPatchPixels.y[cell].part(part) + dy, z);
#pragma GCC unroll 4
        for (int s = 0; s < kSamples; ++s) {
          if (HWY_UNLIKELY(clamps)) z[s] = clamped(z[s]);
          Ints edges = 0;
#pragma GCC unroll 3
          for (int e = 0; e < 3; ++e) edges = edges | (in_first_block[e][part] + to_block_[e][cell] + to_sample[s][e]);
          covered[s] = kWhole ? mask_of(kAllLanes) : edges > -1;
        }
        visitor.visit(static_cast<int>(block * kParts + part), covered, z);
      }
    }
  }

  // What each edge grows by: from the triangle's first block to each patch, from a patch's corner to each of its
  // blocks, and from a block's corner to each of its pixels.
  Wide<int32_t> to_patch_[3], to_block_[3];
  Ints to_pixel_[3][kParts];
  Ints block_most_[3][kParts], block_least_[3][kParts];  ///< Over each block of a patch, less `to_patch_`.
  const Triangle<kSamples>& t_;
  const DepthPlane plane_;
  WideBits patches_ = 0;  ///< Those that the triangle may touch.
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
