// Turning handles into colours: each triangle is shaded once at each pixel where it shows, and nowhere else.
#pragma once

#include "render/shown_surfaces.hpp"
#include "render/tile_state.hpp"
#include "shade/material.hpp"
#include "shade/pbr_traits.hpp"
#include "shade/sky.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The fragments' rays are those of the layer's lens, and the sky has a lens of its own.
inline glm::mat3 sky_from_ray(const Layer& layer) {
  const Lens& lens = layer.lens;
  const Lens& sky = layer.sky->lens;
  const glm::mat3& turn = layer.lighting.sky_from_view;
  return {turn[0] * static_cast<float>(lens.fx / sky.fx), turn[1] * static_cast<float>(lens.fy / sky.fy),
          turn * glm::vec3((lens.cx - sky.cx) / sky.fx, (lens.cy - sky.cy) / sky.fy, 1)};
}

template <int kSamples>
class Resolver {
 public:
  explicit Resolver(TileState<kSamples>& tile) : tile_(tile) {
    for (int wave = 0; wave < kWavesPerTile; ++wave) whole_waves_[wave] = Coverage<kSamples>::whole(wave);
  }

  /// Shades every sample that has a handle. The handles stay.
  HWY_NOINLINE void resolve_opaque() {
    VisibilityBuffer<kSamples>& visibility = tile_.visibility;
    if (!visibility.has_handles()) return;
    visibility.fill_handles();
    visibility.mark_shown(shown_.of_handle);
    tile_.blended.drop_covered(visibility.handles);
    for (const auto& run : tile_.blended.runs()) shown_.of_handle[run.handle] = 1;
    shown_.set_up(visibility.sets(), tile_.pass->draws, *tile_.view.viewport);
    if (!shown_.shaders().empty()) shade_opaque();
  }

  /// After that, blends and empties the queue.
  void resolve_blended() {
    if (!tile_.blended.empty()) shade_blended();
    tile_.blended.clear();
  }

 private:
  /// Fragments that wait for their shader's turn.
  struct Waiting {
    Coverage<kSamples> coverage;
    bool uniform;  ///< If so, only the first of `surfaces` is set.
    int32_t surfaces[kLanes];
  };

  // Goes through the tile once. The first shader's fragments are shaded on the way, and each other's after that.
  HWY_NOINLINE void shade_opaque() {
    const std::span<const Shader> shaders = shown_.shaders();
    if (waiting_.size() < shaders.size()) waiting_.resize(shaders.size());
    one_shader_ = shaders.size() == 1;
    tile_.batcher.begin(shaders[0], shown_.surfaces(), tile_.view);
    const int32_t* only = tile_.visibility.only_handle;
    for (int wave = tile_.visibility.first_wave(), end = tile_.visibility.end_wave(); wave < end;) {
      const int first = wave++;
      if (only[first] == VisibilityBuffer<kSamples>::kMixed) {
        collect_mixed(first);
        continue;
      }
      while (wave < end && only[wave] == only[first]) ++wave;
      if (only[first] != kNoHandle) add_uniform({&whole_waves_[first], static_cast<size_t>(wave - first)}, only[first]);
    }
    flush_opaque();
    for (size_t shader = 1; shader < shaders.size(); ++shader) shade_waiting(shaders[shader], waiting_[shader]);
  }

  HWY_NOINLINE void shade_waiting(const Shader& shader, std::vector<Waiting>& waiting) {
    WaveBatcher<kSamples>& batcher = tile_.batcher;
    batcher.begin(shader, shown_.surfaces(), tile_.view);
    for (const Waiting& fragments : waiting) {
      if (fragments.uniform) {
        batcher.add(fragments.coverage, fragments.surfaces[0]);
      } else {
        batcher.add(fragments.coverage, Ints::load(fragments.surfaces));
      }
      if (batcher.full()) flush_opaque();
    }
    flush_opaque();
    waiting.clear();
  }

  TESSERA_LANEWISE void add_uniform(std::span<const Coverage<kSamples>> waves, int32_t handle) {
    const int32_t surface = shown_.of_handle[handle];
    if (const int32_t shader = shown_.shader_of_set()[handle / kHandlesPerSet]; shader != 0) {
      for (const Coverage<kSamples>& coverage : waves) waiting_[shader].push_back({coverage, true, {surface}});
      return;
    }
    while (!waves.empty()) {
      waves = tile_.batcher.add(waves, surface);
      if (tile_.batcher.full()) flush_opaque();
    }
  }

  // Each round takes, at every pixel, the triangle of the first sample that is still waiting.
  TESSERA_LANEWISE void collect_mixed(int wave) {
    const Ints* handles = tile_.visibility.handles[wave];
    LaneBits waiting[kSamples];
    for (int s = 0; s < kSamples; ++s) waiting[s] = bits(handles[s] > kNoHandle);
    while (true) {
      Ints chosen = handles[kSamples - 1];
      LaneBits lanes = waiting[kSamples - 1];
      for (int s = kSamples - 2; s >= 0; --s) {
        chosen = select(mask_of(waiting[s]), handles[s], chosen);
        lanes |= waiting[s];
      }
      if (lanes == 0) return;
      int32_t shader = 0;
      if (!one_shader_) {
        const Ints shaders = gather(shown_.shader_of_set(), shift_right<4>(chosen));
        const Ints first = permute(shaders, first_lane(lanes));
        lanes &= bits(equal(shaders, first));
        shader = first[0];
      }
      Coverage<kSamples> coverage{static_cast<uint16_t>(wave), {}};
      for (int s = 0; s < kSamples; ++s) {
        coverage.samples[s] = kSamples == 1 ? lanes : waiting[s] & lanes & bits(equal(handles[s], chosen));
        waiting[s] &= ~LaneBits{coverage.samples[s]};
      }
      add_mixed(coverage, gather(shown_.of_handle.data(), chosen), shader);
    }
  }

  TESSERA_LANEWISE void add_mixed(const Coverage<kSamples>& coverage, const Ints& surfaces, int32_t shader) {
    if (shader != 0) {
      Waiting& waiting = waiting_[shader].emplace_back();
      waiting.coverage = coverage;
      surfaces.store(waiting.surfaces);
      return;
    }
    tile_.batcher.add(coverage, surfaces);
    if (tile_.batcher.full()) flush_opaque();
  }

  HWY_NOINLINE void flush_opaque() {
    WaveBatcher<kSamples>& batcher = tile_.batcher;
    if (batcher.empty()) return;
    const Batch batch = batcher.finish();
    if (batch.shader.material != nullptr) {
      shade(batch, tile_.lights(), false, batcher.colors);
    } else {
      shade_sky(*tile_.layer->sky->image, sky_from_ray(*tile_.layer), tile_.layer->lighting.sky_intensity, batch,
                batcher.colors);
    }
    batcher.deal_out(false);
    if (batch.shader.material != nullptr && is_see_through(*batch.shader.material, tile_.layer->lighting)) {
      tile_.color.replace(batcher);
    } else {
      tile_.color.template write<Blend::none>(batcher, 0);
    }
    batcher.clear();
  }

  HWY_NOINLINE void shade_blended() {
    const Draw* current = nullptr;
    for (const auto& run : tile_.blended.runs()) {
      if (const Draw& draw = tile_.draw_of(run.handle); &draw != current) current = &switch_to(draw, current);
      for (auto waves = tile_.blended.waves(run); !waves.empty();) {
        waves = tile_.batcher.add(waves, shown_.of_handle[run.handle]);
        if (tile_.batcher.full()) flush_blended(*current);
      }
    }
    flush_blended(*current);
  }

  // Draws that shade and blend alike go on in one batch.
  HWY_NOINLINE const Draw& switch_to(const Draw& next, const Draw* last) {
    const Shader shader = shader_of(next);
    if (last != nullptr) {
      if (shader == tile_.batcher.shader() && next.blend == last->blend && next.alpha_cutoff == last->alpha_cutoff)
        return next;
      flush_blended(*last);
    }
    tile_.batcher.begin(shader, shown_.surfaces(), tile_.view);
    return next;
  }

  HWY_NOINLINE void flush_blended(const Draw& draw) {
    WaveBatcher<kSamples>& batcher = tile_.batcher;
    if (batcher.empty()) return;
    shade(batcher.finish(), tile_.lights(), true, batcher.colors);
    batcher.deal_out(false);
    tile_.color.write(draw.blend, batcher, draw.alpha_cutoff);
    batcher.clear();
  }

  TileState<kSamples>& tile_;
  ShownSurfaces shown_;
  std::vector<std::vector<Waiting>> waiting_;  ///< By shader.
  bool one_shader_ = false;
  std::array<Coverage<kSamples>, kWavesPerTile> whole_waves_;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
