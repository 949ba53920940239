// Trilinear reads of a texture's mipmap levels.
#pragma once

#include "assets/pending_levels.hpp"
#include "shade/bilinear.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Which levels some waves read. The fewer they are, the less there is to work out for each wave.
enum class Levels { one, two, any };

/// One trilinear read, with its addresses worked out. Working out several before loading any hides the loads' latency.
struct Tap {
  Footprint finer, coarser;
};

/// The range of the levels of detail of some waves, in 1/1024 of a level.
struct DetailRange {
  int32_t least = 0, greatest = 0;

  int finest_level() const { return least >> kSubtexelBits; }
  Levels levels() const {
    if (greatest == finest_level() * kSubtexels) return Levels::one;
    return greatest >> kSubtexelBits == finest_level() ? Levels::two : Levels::any;
  }
};

/// The level of detail is log2 of the texels that a pixel spans (OpenGL 4.6, section 8.14), and `stretch` is their
/// square.
TESSERA_LANEWISE Ints level_of_detail(const Floats& stretch, float coarsest) {
  return round_to_ints(min(coarse_log2(max(stretch, 1.0F)) * (0.5F * kSubtexels), coarsest));
}

/// Reads at levels of detail within one range. It holds copies of all that it needs, which no store can be thought to
/// change.
template <Levels kLevels>
class MipChain {
 public:
  TESSERA_LANEWISE MipChain(const Texture& texture, const DetailRange& range)
      : image_(*texture.image),
        texels_(image_.texels.data()),
        finer_(level(range.finest_level())),
        coarser_(level(range.finest_level() + 1)),
        wrap_u_(texture.wrap_u),
        wrap_v_(texture.wrap_v),
        repeats_(wrap_u_ == Wrap::repeat && wrap_v_ == Wrap::repeat && texture.filter != Filter::nearest),
        nearest_(texture.filter == Filter::nearest),
        is_pending_(range.finest_level() < image_.finest_ready_level()) {}

  /// If so, each tap must be `require`d before it is read.
  bool is_pending() const { return is_pending_; }
  void require(const Tap& tap) const { require_footprints(image_, tap.finer.first); }

  TESSERA_LANEWISE void locate_tap(const Floats& u, const Floats& v, const Ints& detail, Tap& out) const {
    if (HWY_LIKELY(repeats_)) {
      locate_wrapped<true>(wrap(u, Wrap::repeat), wrap(v, Wrap::repeat), detail, out);
    } else if (kLevels == Levels::one && nearest_) {
      locate(nearest_position(wrap(u, wrap_u_), image_.width[0]), nearest_position(wrap(v, wrap_v_), image_.height[0]),
             finer_.offset, finer_.stride, out.finer);
    } else {
      locate_wrapped<false>(wrap(u, wrap_u_), wrap(v, wrap_v_), detail, out);
    }
  }

  /// Whether the finest level is too large for the processor's own caches.
  bool is_large() const { return finer_.width * finer_.height > in_subtexels(400) * in_subtexels(400); }
  TESSERA_LANEWISE void prefetch(const Tap& tap) const {
    if constexpr (kLanes >= 8) {
      prefetch(tap.finer, finer_.stride);
      if constexpr (kLevels != Levels::one) prefetch(tap.coarser, coarser_.stride);
    }
  }

  TESSERA_LANEWISE PackedTexels read_tap(const Tap& tap, const Ints& detail) const {
    if constexpr (kLevels == Levels::any) {
      return mix(filter_footprint(texels_, tap.finer), filter_footprint(texels_, tap.coarser), mix_weight(detail));
    }
    const PackedTexels finer = filter_footprint(texels_, finer_.stride, tap.finer);
    if constexpr (kLevels == Levels::one) return finer;
    return mix(finer, filter_footprint(texels_, coarser_.stride, tap.coarser), mix_weight(detail));
  }

 private:
  struct Level {
    float width, height;  ///< In sub-texels.
    int32_t offset, stride;
  };

  Level level(int index) const {
    return {in_subtexels(image_.width[index]), in_subtexels(image_.height[index]), image_.offset[index],
            image_.width[index] + 2};
  }

  /// Fetches for the block below, which is shaded a few batches later. A wave's diagonal touches most of the rows of
  /// texels that the wave does.
  TESSERA_LANEWISE void prefetch(const Footprint& footprint, ptrdiff_t stride) const {
    constexpr int kRows = kLanes / kBlockSide;
    const ptrdiff_t down = ptrdiff_t{footprint.first[kLanes - kBlockSide] - footprint.first[0]} * (kRows == 2 ? 3 : 1);
    const auto below = reinterpret_cast<uintptr_t>(texels_) + down * sizeof(Texel);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) {
      const size_t texel = footprint.first[row * (kBlockSide + 1)] + (row > 0 ? stride : 0);
      __builtin_prefetch(reinterpret_cast<const void*>(below + texel * sizeof(Texel)));
    }
  }

  /// To 0..1.
  static TESSERA_LANEWISE Floats wrap(const Floats& coordinate, Wrap mode) {
    if (mode == Wrap::repeat) return max(coordinate - floor(coordinate), 0.0F);
    if (mode == Wrap::clamp) return saturate(coordinate);
    return saturate(abs(coordinate - floor(coordinate * 0.5F + 0.5F) * 2.0F));
  }

  static TESSERA_LANEWISE Ints linear_position(const Floats& coordinate, const Floats& subtexels, Wrap mode) {
    const Ints position = subtexel_position(coordinate, subtexels);
    return mode == Wrap::repeat ? position : min(max(position, kSubtexels), truncate(subtexels));
  }

  static TESSERA_LANEWISE Ints nearest_position(const Floats& coordinate, int32_t size) {
    return shift_left<kSubtexelBits>(min(truncate(coordinate * static_cast<float>(size)) + 1, size));
  }

  template <bool kRepeats>
  TESSERA_LANEWISE void locate_wrapped(const Floats& u, const Floats& v, const Ints& detail, Tap& out) const {
    const Wrap along_u = kRepeats ? Wrap::repeat : wrap_u_;
    const Wrap along_v = kRepeats ? Wrap::repeat : wrap_v_;
#pragma GCC unroll 2
    for (int i = 0; i < (kLevels == Levels::one ? 1 : 2); ++i) {
      Footprint& footprint = i == 0 ? out.finer : out.coarser;
      if constexpr (kLevels == Levels::any) {
        static_assert(kMaxMipLevels == kWide);
        const Ints index = shift_right<kSubtexelBits>(detail) + i;
        const Ints width = look_up(image_.width.data(), index);
        const Ints height = look_up(image_.height.data(), index);
        const Ints first = locate(linear_position(u, to_floats(shift_left<kSubtexelBits>(width)), along_u),
                                  linear_position(v, to_floats(shift_left<kSubtexelBits>(height)), along_v),
                                  look_up(image_.offset.data(), index), width + 2, footprint);
        (first + (width + 2)).store(footprint.second);
      } else {
        const Level& own = i == 0 ? finer_ : coarser_;
        locate(linear_position(u, own.width, along_u), linear_position(v, own.height, along_v), own.offset, own.stride,
               footprint);
      }
    }
  }

  const TextureImage& image_;
  const Texel* const texels_;
  const Level finer_, coarser_;
  const Wrap wrap_u_, wrap_v_;
  const bool repeats_, nearest_, is_pending_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
