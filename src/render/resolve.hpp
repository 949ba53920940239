// Turning handles into colours: each triangle is shaded once at each pixel where it shows, and nowhere else.
#pragma once

#include "render/color_tile.hpp"
#include "render/pass.hpp"
#include "render/tile_layout.hpp"
#include "render/visibility_tile.hpp"
#include "shade/material.hpp"
#include "shade/sky.hpp"
#include "shade/surfaces.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The buffers of one tile, and the place in the pass that it has reached.
template <int kSamples>
struct TileState {
  VisibilityTile<kSamples> visibility;
  ColorTile<kSamples> color;
  Surfaces surfaces;
  Fragments fragments[kBatchSize];
  Rgba colors[kBatchSize];
  const Pass* pass;
  const Layer* layer;
  TileView view;
};

template <int kSamples>
class Resolver {
 public:
  explicit Resolver(TileState<kSamples>& tile) : tile_(tile) {}

  /// Shades every sample that has a handle, and clears the handles.
  void resolve() {
    if (!tile_.visibility.has_handles()) return;
    tile_.visibility.fill_handles();
    set_up_surfaces();
    for (int block = 0; block < kBlocksPerTile; ++block) resolve_block(block);
    flush();
    tile_.visibility.clear_handles(kNoHandle);
  }

 private:
  struct Target {
    int block;
    SampleBits<kSamples> covered;
  };

  HWY_NOINLINE void set_up_surfaces() {
    VisibilityTile<kSamples>& visibility = tile_.visibility;
    const std::span<const int32_t> shown = visibility.find_shown();
    surface_of_.resize(std::max<size_t>(surface_of_.size(), visibility.handle_count()));
    surface_of_[kNoHandle] = surface_of_[kSkyHandle] = Surfaces::kSky;
    tile_.surfaces.reset(*tile_.view.viewport);
    for (size_t first = 0; first < shown.size();) {
      const uint32_t index = visibility.source(shown[first]).draw;
      PrimitiveLanes lanes{0, 0, 0};
      int count = 0;
      for (; count < kLanes && first + count < shown.size(); ++count) {
        const Source& source = visibility.source(shown[first + count]);
        if (source.draw != index) break;
        lanes.primitive.set(count, source.primitive);
        lanes.origin.set(count, source.origin);
      }
      lanes.count = count;
      const Draw& draw = tile_.pass->draws[index];
      const int32_t surface =
          tile_.surfaces.add(draw.geometry, full_shader(*draw.material, *draw.geometry.mesh), lanes);
      for (int lane = 0; lane < count; ++lane) surface_of_[shown[first++]] = Surfaces::in_lane(surface, lane);
    }
  }

  TESSERA_LANEWISE void resolve_block(int block) {
    const Ints* handles = tile_.visibility.handles[block];
    const int32_t first = handles[0][0];
    LaneBits alike = kAllLanes;
    for (int s = 0; s < kSamples; ++s) alike &= bits(equal(handles[s], first));
    if (alike != kAllLanes) {
      resolve_mixed_block(block);
    } else if (first != kNoHandle) {
      Target& target = begin_fragments(surface_of_[first]);
      target.block = block;
      target.covered.fill(kAllLanes);
      tile_.surfaces.interpolate(surface_of_[first], block_corner(tile_.view, block), tile_.fragments[count_++]);
    }
  }

  // Each round shades, at every pixel, the triangle of the first sample that is still waiting.
  void resolve_mixed_block(int block) {
    const Ints* handles = tile_.visibility.handles[block];
    SampleBits<kSamples> waiting;
    for (int s = 0; s < kSamples; ++s) waiting[s] = bits(handles[s] > kNoHandle);
    while (true) {
      Ints chosen = handles[kSamples - 1];
      LaneBits wanted = waiting[kSamples - 1];
      for (int s = kSamples - 2; s >= 0; --s) {
        chosen = select(mask_of(waiting[s]), handles[s], chosen);
        wanted |= waiting[s];
      }
      if (wanted == 0) return;
      const Ints surfaces = gather(surface_of_.data(), chosen);
      Target& target = begin_fragments(surfaces[first_lane(wanted)]);
      const LaneBits taken =
          tile_.surfaces.interpolate(surfaces, wanted, block_corner(tile_.view, block), tile_.fragments[count_++]);
      target.block = block;
      for (int s = 0; s < kSamples; ++s) {
        target.covered[s] = waiting[s] & taken & bits(equal(handles[s], chosen));
        waiting[s] &= ~target.covered[s];
      }
    }
  }

  TESSERA_LANEWISE Target& begin_fragments(int32_t surface) {
    const Shader& shader = tile_.surfaces.shader(surface);
    if (count_ == kBatchSize || shader != shader_) {
      flush();
      shader_ = shader;
    }
    return targets_[count_];
  }

  HWY_NOINLINE void flush() {
    if (count_ == 0) return;
    const Batch batch{shader_, *tile_.view.viewport, {tile_.fragments, std::exchange(count_, 0)}};
    if (shader_.material != nullptr) {
      shade(batch, tile_.layer->lighting, tile_.colors);
    } else if (const std::optional<SkyDraw>& sky = tile_.layer->sky) {
      shade_sky(*sky->image, world_from_ray(sky->lens), batch, tile_.colors);
    }
    for (size_t i = 0; i < batch.size(); ++i) {
      tile_.color.template write<Blend::none>(targets_[i].block, targets_[i].covered, tile_.colors[i]);
    }
  }

  // The fragments' rays are those of the layer's lens, and the sky has a lens of its own.
  glm::mat3 world_from_ray(const Lens& sky) const {
    const Lens& lens = tile_.layer->lens;
    const glm::mat3& world_from_view = tile_.layer->lighting.world_from_view;
    return {world_from_view[0] * static_cast<float>(lens.fx / sky.fx),
            world_from_view[1] * static_cast<float>(lens.fy / sky.fy),
            world_from_view * glm::vec3((lens.cx - sky.cx) / sky.fx, (lens.cy - sky.cy) / sky.fy, 1)};
  }

  TileState<kSamples>& tile_;
  std::vector<int32_t> surface_of_;  ///< By handle.
  Shader shader_;
  Target targets_[kBatchSize];
  size_t count_ = 0;
};

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
