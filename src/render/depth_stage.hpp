// Finding what each sample of a tile shows. Nothing but alpha is shaded here.
//
// Among triangles that test and write depth and don't blend, the nearest wins, and the handles settle ties. Their order
// therefore changes nothing, and they are drawn in the cheapest one: small triangles and slivers at once, and
// then the large ones from front to back, so that most hidden ones fail the Hi-Z or the early depth test.
// Any other triangle waits for those before it, and is drawn in its turn, or with its sort group when that ends.
#pragma once

#include <algorithm>

#include "base/radix_sort.hpp"
#include "render/alpha_test.hpp"
#include "render/fragment_sorter.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

template <int kSamples>
TESSERA_LANEWISE void take_triangle(const TileTriangles<kSamples>& triangles, int lane, int32_t first_handle,
                                    const Geometry& geometry, const Viewport& viewport, Triangle<kSamples>& out) {
  out.take(triangles, lane);
  out.handle = first_handle + lane;
  out.clamps_depth = geometry.depth_clamp;
  if (HWY_UNLIKELY(geometry.depth_clamp)) {
    out.lowest_z = viewport.window_z(viewport.far);
    out.highest_z = viewport.window_z(viewport.near);
  }
}

template <int kSamples>
class DepthStage {
 public:
  explicit DepthStage(TileState<kSamples>& tile) : alpha_test_(tile), tile_(tile) {}

  /// The tile's buffers are filled, and have room for a set.
  TESSERA_LANEWISE void draw(const TileTriangles<kSamples>& triangles, uint32_t draw_index) {
    const Draw& draw = tile_.pass->draws[draw_index];
    const int32_t first_handle = tile_.visibility.add_set(triangles, draw_index);
    if (draw.blend == Blend::none) tile_.blended.expect_cover();
    if (draw.depth != DepthMode::use || draw.blend != Blend::none) {
      draw_in_order(triangles, first_handle, draw);
      return;
    }
    if (triangles.small != 0 && draw.alpha_cutoff > 0) {
      alpha_test_.draw_small(triangles, first_handle, draw);
    } else if (triangles.small != 0) {
      tile_.visibility.draw_small(triangles, first_handle);
    }
    const WideBits slivers = draw.alpha_cutoff > 0 ? 0 : triangles.slivers;
    if (slivers != 0) draw_slivers(triangles, first_handle, draw);
    if (const WideBits large = triangles.lanes & ~(triangles.small | slivers); large != 0)
      put_off(triangles, large, first_handle, draw);
  }

  /// Draws all that was put off.
  TESSERA_LANEWISE void settle() {
    if (waiting_count_ > 0) draw_waiting();
    if (alpha_test_.is_busy()) alpha_test_.finish();
    if (HWY_UNLIKELY(is_sorting())) draw_sorted();
  }

  /// While it is, it must not be settled before the sort group ends.
  bool is_sorting() const { return !sorter_.empty(); }

 private:
  static constexpr size_t kMaxWaiting = 2048;

  // Draws a triangle in its turn: an opaque one leaves its handle, and a blended one lists its waves.
  template <bool kWrites>
  struct OrderedWriter {
    Ints handle;
    Mask skips_test, writes_z, writes_handle;
    VisibilityBuffer<kSamples>& buffer;
    Coverage<kSamples>* next;

    TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[kSamples], const Floats (&z)[kSamples]) {
      Coverage<kSamples> coverage{static_cast<uint16_t>(wave), {}};
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s) {
        const Mask nearer = z[s] >= buffer.z[wave][s];
        const Mask passed = covered[s] & (kWrites ? nearer | skips_test : nearer);
        coverage.samples[s] = bits(passed);
        if constexpr (kWrites) {
          buffer.z[wave][s] = select(passed & writes_z, z[s], buffer.z[wave][s]);
          buffer.handles[wave][s] = select(passed & writes_handle, handle, buffer.handles[wave][s]);
        }
      }
      *next = coverage;
      next += coverage.in_any() != 0 ? 1 : 0;
    }
  };

  struct SortingWriter {
    FragmentSorter<kSamples>& sorter;
    const VisibilityBuffer<kSamples>& buffer;
    int32_t handle;
    bool tests;

    TESSERA_LANEWISE void visit(int wave, const Mask (&covered)[kSamples], const Floats (&z)[kSamples]) {
      Coverage<kSamples> coverage{static_cast<uint16_t>(wave), {}};
      for (int s = 0; s < kSamples; ++s)
        coverage.samples[s] = bits(tests ? covered[s] & (z[s] >= buffer.z[wave][s]) : covered[s]);
      if (coverage.in_any() != 0) sorter.add(coverage, z, handle);
    }
  };

  static TESSERA_LANEWISE Mask all_if(bool condition) { return mask_of(condition ? kAllLanes : 0); }

  // `kWrites` may be false for the usual blended triangle, which only tests depth.
  template <bool kWrites>
  HWY_NOINLINE void draw_ordered(const Triangle<kSamples>& triangle, const Draw& draw) {
    const bool blended = draw.blend != Blend::none;
    OrderedWriter<kWrites> writer{triangle.handle,
                                  all_if(!tests_depth(draw.depth)),
                                  all_if(writes_depth(draw.depth)),
                                  all_if(!blended),
                                  tile_.visibility,
                                  tile_.blended.open()};
    TriangleWalk(triangle).walk(tests_depth(draw.depth) ? Occlusion::test : Occlusion::ignore, tile_.visibility.hi_z,
                                writer);
    if (blended && leaves_color(draw)) tile_.blended.close(triangle.handle, writer.next);
  }

  HWY_NOINLINE void draw_slivers(const TileTriangles<kSamples>& triangles, int32_t first_handle, const Draw& draw) {
    for (const int lane : SetBits(triangles.slivers)) {
      Triangle<kSamples> triangle;
      take_triangle(triangles, lane, first_handle, draw.geometry, *tile_.view.viewport, triangle);
      tile_.visibility.draw_sliver(triangle);
    }
  }

  HWY_NOINLINE void put_off(const TileTriangles<kSamples>& triangles, WideBits lanes, int32_t first_handle,
                            const Draw& draw) {
    if (waiting_.size() < waiting_count_ + kWide) waiting_.resize(2 * (waiting_count_ + kWide));
    for (const int lane : SetBits(lanes)) {
      take_triangle(triangles, lane, first_handle, draw.geometry, *tile_.view.viewport, waiting_[waiting_count_++]);
    }
    if (waiting_count_ >= kMaxWaiting) draw_waiting();
  }

  HWY_NOINLINE void draw_waiting() {
    // The high half orders floats as integers, nearest first. A rough order will do.
    order_.resize(waiting_count_);
    for (uint32_t i = 0; i < order_.size(); ++i) {
      const auto z = std::bit_cast<uint32_t>(waiting_[i].middle_z());
      order_[i] = (((z >> 31) != 0 ? z : ~z & 0x7fffffff) & ~0xffffU) | i;
    }
    sort_by_high_half(order_, spare_order_);
    for (const uint32_t rank : order_) {
      const Triangle<kSamples>& triangle = waiting_[rank & 0xffff];
      if (const Draw& draw = tile_.draw_of(triangle.handle); draw.alpha_cutoff > 0) {
        alpha_test_.draw(triangle, draw);
      } else {
        tile_.visibility.draw_unordered(triangle);
      }
    }
    waiting_count_ = 0;
  }

  HWY_NOINLINE void keep_for_sorting(const TileTriangles<kSamples>& triangles, int32_t first_handle, const Draw& draw) {
    if (!is_sorting()) settle();
    const bool tests = tests_depth(draw.depth);
    for (const int lane : SetBits(triangles.lanes)) {
      Triangle<kSamples> triangle;
      take_triangle(triangles, lane, first_handle, draw.geometry, *tile_.view.viewport, triangle);
      SortingWriter writer{sorter_, tile_.visibility, triangle.handle, tests};
      TriangleWalk(triangle).walk(tests ? Occlusion::test : Occlusion::ignore, tile_.visibility.hi_z, writer);
    }
  }

  HWY_NOINLINE void draw_sorted() {
    for (const auto& [level, piece, coverage] : sorter_.sort()) {
      const int32_t handle = sorter_.handle(piece);
      const Draw& draw = tile_.draw_of(handle);
      if (tile_.wants_color && !writes_depth(draw.depth)) {
        if (alpha_test_.is_busy()) alpha_test_.finish();
        if (leaves_color(draw)) tile_.blended.add(handle, coverage);
        continue;
      }
      if (draw.depth == DepthMode::fill) tile_.visibility.forget_hi_z();
      Floats z[kSamples];
      sorter_.find_z(piece, z);
      alpha_test_.draw(coverage, z, handle, draw);
    }
    if (alpha_test_.is_busy()) alpha_test_.finish();
    sorter_.clear();
  }

  HWY_NOINLINE void draw_in_order(const TileTriangles<kSamples>& triangles, int32_t first_handle, const Draw& draw) {
    if (draw.sort_group != 0) return keep_for_sorting(triangles, first_handle, draw);
    settle();
    if (draw.depth == DepthMode::fill) tile_.visibility.forget_hi_z();
    const bool blended = draw.blend != Blend::none;
    const bool queues = blended && tile_.wants_color;
    // A queued fragment's cutoff can wait for its colour, unless depth hangs on it.
    const bool needs_alpha =
        queues ? draw.alpha_cutoff > 0 && writes_depth(draw.depth) : blended || draw.alpha_cutoff > 0;
    for (const int lane : SetBits(triangles.lanes)) {
      Triangle<kSamples> triangle;
      take_triangle(triangles, lane, first_handle, draw.geometry, *tile_.view.viewport, triangle);
      if (needs_alpha) {
        alpha_test_.draw(triangle, draw);
      } else if (blended && draw.depth == DepthMode::test) {
        draw_ordered<false>(triangle, draw);
      } else {
        draw_ordered<true>(triangle, draw);
      }
    }
    if (needs_alpha) alpha_test_.finish();
  }

  AlphaTest<kSamples> alpha_test_;
  FragmentSorter<kSamples> sorter_;
  TileState<kSamples>& tile_;
  std::vector<Triangle<kSamples>> waiting_;  ///< In the order of drawing. It only ever grows.
  size_t waiting_count_ = 0;
  std::vector<uint32_t> order_, spare_order_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
