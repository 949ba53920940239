// A tile's colours: blending, and averaging samples.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "render/encoding.hpp"
#include "render/wave_batcher.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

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

/// Premultiplied linear colour. A wave is stored once until its samples come to differ, and not at all while it is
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
  TESSERA_LANEWISE void write(const Coverage<kSamples>& coverage, const Rgba& color) {
    Rgba* samples = color_[coverage.wave];
    uint8_t& stored = stored_samples_[coverage.wave];
    const LaneBits in_all = coverage.in_all();
    const LaneBits in_any = coverage.in_any();
    if (in_all == kAllLanes && (kBlend == Blend::none || stored == 1)) {
      store(blend<kBlend>(color, samples[0]), samples[0]);
      stored = 1;
    } else if (in_any == 0) {
      return;
    } else if (stored == kSamples) {
#pragma GCC unroll 4
      for (int s = 0; s < kSamples; ++s) write_sample<kBlend>(coverage.samples[s], color, samples[s], samples[s]);
    } else {
      const Rgba& first = stored == 0 ? background_ : samples[0];
      const Rgba under{{first.rgb.x, first.rgb.y, first.rgb.z}, first.alpha};
      write_sample<kBlend>(coverage.samples[0], color, under, samples[0]);
      stored = 1;
      if (in_all == in_any) return;
#pragma GCC unroll 4
      for (int s = 1; s < kSamples; ++s) write_sample<kBlend>(coverage.samples[s], color, under, samples[s]);
      stored = kSamples;
    }
  }

  /// Writes all of a finished batch, but for the lanes whose alpha is below a `cutoff` that is above 0.
  template <Blend kBlend>
  HWY_NOINLINE void write(const WaveBatcher<kSamples>& batcher, float cutoff) {
    const int count = batcher.size();
    int item = 0;
    if (batcher.has_only_own_waves() && !(cutoff > 0)) {
      for (; item < count; ++item) {
        const Coverage<kSamples> coverage = batcher.coverage(item);
        if (coverage.in_all() != kAllLanes || (kBlend != Blend::none && stored_samples_[coverage.wave] != 1)) break;
        store(blend<kBlend>(batcher.colors[item], color_[coverage.wave][0]), color_[coverage.wave][0]);
        if (kBlend == Blend::none) stored_samples_[coverage.wave] = 1;
      }
    }
    for (; item < count; ++item) {
      const Rgba color = batcher.color(item);
      Coverage<kSamples> coverage = batcher.coverage(item);
      if (HWY_UNLIKELY(cutoff > 0)) {
        for (uint16_t& lanes : coverage.samples) lanes &= bits(color.alpha >= cutoff);
      }
      write<kBlend>(coverage, color);
    }
  }

  void write(Blend mode, const WaveBatcher<kSamples>& batcher, float cutoff) {
    switch (mode) {
      case Blend::none: write<Blend::none>(batcher, cutoff); break;
      case Blend::alpha: write<Blend::alpha>(batcher, cutoff); break;
      case Blend::add: write<Blend::add>(batcher, cutoff); break;
      case Blend::multiply: write<Blend::multiply>(batcher, cutoff); break;
    }
  }

  /// Writes an opaque batch whose alpha counts all the same: it takes the place of what is there.
  HWY_NOINLINE void replace(const WaveBatcher<kSamples>& batcher) {
    for (int item = 0; item < batcher.size(); ++item) {
      const Coverage<kSamples>& coverage = batcher.coverage(item);
      const Rgba color = batcher.color(item);
      write<Blend::none>(coverage, {color.rgb * color.alpha, 1.0F});
      for (int s = 0; s < stored_samples_[coverage.wave]; ++s) {
        Floats& alpha = color_[coverage.wave][s].alpha;
        alpha = select(mask_of(coverage.samples[s]), color.alpha, alpha);
      }
    }
  }

  /// Takes these samples from another tile.
  void copy(const Coverage<kSamples>& coverage, const ColorTile& from) {
    const int wave = coverage.wave;
    const int count = coverage.in_all() == kAllLanes ? std::max<int>(from.stored_samples_[wave], 1) : kSamples;
    // Downward, since the first may still stand for the others.
    for (int s = count - 1; s >= 0; --s) {
      const Mask mask = mask_of(coverage.samples[s]);
      const Rgba& taken = from.sample(wave, s);
      const Rgba& kept = sample(wave, s);
      store({select(mask, taken.rgb, kept.rgb), select(mask, taken.alpha, kept.alpha)}, color_[wave][s]);
    }
    stored_samples_[wave] = static_cast<uint8_t>(count);
  }

  /// The finished pixels of a wave, an Rgba8 in each lane.
  TESSERA_LANEWISE Ints wave(int index) const {
    return stored_samples_[index] == 0 ? background_pixels_ : encode_pixels(mean(index), opaque_);
  }

  TESSERA_LANEWISE Rgba linear(int index) const {
    if (stored_samples_[index] == 0) return background_;
    const Rgba color = mean(index);
    return {color.rgb, opaque_ ? Floats(1.0F) : color.alpha};
  }

  bool drawn_on() const { return stored_samples_ != decltype(stored_samples_){}; }

 private:
  // Member by member, or the compiler may copy it through memory.
  static TESSERA_LANEWISE void store(const Rgba& color, Rgba& out) {
    out.rgb.x = color.rgb.x;
    out.rgb.y = color.rgb.y;
    out.rgb.z = color.rgb.z;
    out.alpha = color.alpha;
  }

  template <Blend kBlend>
  TESSERA_LANEWISE void write_sample(LaneBits lanes, const Rgba& color, const Rgba& under, Rgba& out) const {
    const Rgba blended = blend<kBlend>(color, under);
    const Mask mask = mask_of(lanes);
    store({select(mask, blended.rgb, under.rgb), select(mask, blended.alpha, under.alpha)}, out);
  }

  TESSERA_LANEWISE const Rgba& sample(int wave, int index) const {
    return stored_samples_[wave] == 0 ? background_ : color_[wave][stored_samples_[wave] == 1 ? 0 : index];
  }

  TESSERA_LANEWISE Rgba mean(int wave) const {
    const Rgba* s = color_[wave];
    if constexpr (kSamples == 4) {
      if (stored_samples_[wave] == 4) {
        return {((s[0].rgb + s[1].rgb) + (s[2].rgb + s[3].rgb)) * 0.25F,
                ((s[0].alpha + s[1].alpha) + (s[2].alpha + s[3].alpha)) * 0.25F};
      }
    }
    return s[0];
  }

  Rgba color_[kWavesPerTile][kSamples];
  Rgba background_;
  Ints background_pixels_;
  std::array<uint8_t, kWavesPerTile> stored_samples_;
  bool opaque_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
