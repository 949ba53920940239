// A tile's colours: blending, averaging samples, and the step to 8-bit sRGB.
#pragma once

#include <array>
#include <optional>

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// From linear 0..1 to sRGB 0..255. The curve is a polynomial in the square root, off by less than 0.04 of a level, so
/// every 8-bit colour comes back as it went in.
TESSERA_LANEWISE Ints encode_srgb(const Floats& linear) {
  const Floats curve = polynomial(sqrt(linear), -10.7691629F, 401.694358F, -484.368237F, 994.107329F, -1275.81438F,
                                  871.769326F, -241.657219F);
  return round_to_ints(select(linear > 0.0031308F, curve, linear * (12.92F * 255)));
}

/// From premultiplied colour to an Rgba8 in each lane.
TESSERA_LANEWISE Ints encode_pixels(const Rgba& color, bool opaque) {
  const Vec3 rgb = opaque ? color.rgb : saturate(color.rgb * (1.0F / color.alpha));
  const Ints packed = encode_srgb(rgb.x) | shift_left<8>(encode_srgb(rgb.y)) | shift_left<16>(encode_srgb(rgb.z));
  if (opaque) return packed | static_cast<int32_t>(0xff000000U);
  const Ints alpha = round_to_ints(color.alpha * 255.0F);
  return select(alpha > 0, packed | shift_left<24>(alpha), Ints(0));
}

template <Blend kBlend>
TESSERA_LANEWISE Rgba blend(const Rgba& source, const Rgba& under) {
  const Vec3 rgb = saturate(source.rgb);
  if constexpr (kBlend == Blend::none) return {rgb, 1.0F};
  const Floats alpha = saturate(source.alpha);
  const Floats rest = 1.0F - alpha;
  if constexpr (kBlend == Blend::multiply) return {under.rgb * (rgb * alpha + Vec3{rest, rest, rest}), under.alpha};
  const Vec3 sum = rgb * alpha + (kBlend == Blend::add ? under.rgb : under.rgb * rest);
  return {{min(sum.x, 1.0F), min(sum.y, 1.0F), min(sum.z, 1.0F)}, alpha + under.alpha * rest};
}

/// The lanes of a block that a fragment covers, by sample.
template <int kSamples>
using SampleBits = std::array<LaneBits, kSamples>;

/// Premultiplied linear colour. A block is stored once until its samples come to differ, and not at all while it is
/// only background.
template <int kSamples>
class ColorTile {
 public:
  void clear(const std::optional<Color>& background) {
    opaque_ = background.has_value();
    background_ = {saturate(splat(background.value_or(Color(0)))), opaque_ ? 1.0F : 0.0F};
    background_pixels_ = encode_pixels(background_, opaque_);
    stored_samples_.fill(0);
  }

  template <Blend kBlend>
  TESSERA_LANEWISE void write(int block, const SampleBits<kSamples>& covered, const Rgba& color) {
    Rgba* samples = color_[block];
    uint8_t& stored = stored_samples_[block];
    LaneBits in_all = kAllLanes;
    LaneBits in_any = 0;
    for (const LaneBits lanes : covered) {
      in_all &= lanes;
      in_any |= lanes;
    }
    if (in_any == 0) return;
    if (kBlend == Blend::none && in_all == kAllLanes) {
      samples[0] = blend<kBlend>(color, color);
      stored = 1;
      return;
    }
    const int needed = kSamples > 1 && in_all != in_any ? kMaxSamples : 1;
    for (; stored < needed; ++stored) samples[stored] = stored == 0 ? background_ : samples[0];
    for (int s = 0; s < (kSamples == 1 ? 1 : stored); ++s) {
      const Rgba blended = blend<kBlend>(color, samples[s]);
      if (kBlend != Blend::none && in_all == kAllLanes) {
        samples[s].rgb = blended.rgb;
        if (!opaque_) samples[s].alpha = blended.alpha;
        continue;
      }
      const Mask mask = mask_of(covered[s]);
      samples[s].rgb = select(mask, blended.rgb, samples[s].rgb);
      if (!opaque_) samples[s].alpha = select(mask, blended.alpha, samples[s].alpha);
    }
  }

  /// The finished pixels of a block, an Rgba8 in each lane.
  TESSERA_LANEWISE Ints block(int index) const {
    return stored_samples_[index] == 0 ? background_pixels_ : encode_pixels(mean(index), opaque_);
  }

  bool drawn_on() const { return stored_samples_ != decltype(stored_samples_){}; }

 private:
  TESSERA_LANEWISE Rgba mean(int block) const {
    const Rgba* s = color_[block];
    if constexpr (kSamples == 4) {
      if (stored_samples_[block] == 4) {
        return {((s[0].rgb + s[1].rgb) + (s[2].rgb + s[3].rgb)) * 0.25F,
                ((s[0].alpha + s[1].alpha) + (s[2].alpha + s[3].alpha)) * 0.25F};
      }
    }
    return s[0];
  }

  Rgba color_[kBlocksPerTile][kSamples];
  Rgba background_;
  Ints background_pixels_;
  std::array<uint8_t, kBlocksPerTile> stored_samples_;
  bool opaque_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
