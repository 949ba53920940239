// What the stages of a tile share.
#pragma once

#include "render/blend_queue.hpp"
#include "render/color_tile.hpp"
#include "render/visibility_buffer.hpp"
#include "shade/light_list.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The buffers of one tile, and the place in the pass that it has reached.
template <int kSamples>
struct TileState {
  VisibilityBuffer<kSamples> visibility;
  ColorTile<kSamples> color;
  WaveBatcher<kSamples> batcher;
  BlendQueue<kSamples> blended;
  const Pass* pass = nullptr;
  const Layer* layer = nullptr;
  TileView view{};
  bool wants_color = false;

  const Draw& draw_of(int32_t handle) const { return pass->draws[visibility.set_of(handle).draw]; }

  void begin_layer(const Layer& next, const Viewport& viewport) {
    layer = &next;
    view.viewport = &viewport;
    has_lights_ = false;
    batcher.forget_view();
    visibility.clear_z();
  }

  const LightList& lights() {
    if (!std::exchange(has_lights_, true)) lights_.choose(layer->lighting, Beam(*view.viewport, view.scissor));
    return lights_;
  }

 private:
  LightList lights_;
  bool has_lights_ = false;
};

/// What cannot be seen changes no colour, and must not count as drawn.
inline bool leaves_color(const Draw& draw) {
  return draw.blend == Blend::none || draw.material->opacity > 0 || draw.material->shader;
}

/// The lanes that a draw's cutoff keeps.
TESSERA_LANEWISE LaneBits kept_by_cutoff(const Draw& draw, const Floats& alpha) {
  return draw.alpha_cutoff > 0 ? bits(alpha >= draw.alpha_cutoff) : kAllLanes;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
