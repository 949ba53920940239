// A pass: ordered draws and the picture that they go into. Screens, shadow maps and picks are all made of these.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "raster/geometry.hpp"
#include "shade/lighting.hpp"

namespace tessera {

/// Groups of draws, a bit for each, as ray tracers' instance masks are. A target shows the draws of one group.
using DrawMask = uint8_t;
/// Every draw is in this group. Colour and z always show it.
inline constexpr DrawMask kEveryDraw = 1;

struct Draw {
  Geometry geometry;
  const Material* material = nullptr;  ///< Never null. Draws that share one are shaded together.
  DepthMode depth = DepthMode::use;
  Blend blend = Blend::none;
  float alpha_cutoff = 0;
  DrawMask mask = kEveryDraw;
  /// Unless it is 0, the fragments of consecutive draws that share it are tested against what came before them all, and
  /// then drawn from far to near at each sample. Only blended draws have one.
  uint32_t sort_group = 0;
  /// Unless it is 0, the draw is an opaque window, and each sample that it wins shows the pass's nested layer of this
  /// number, from 1. A number past the last shows only the background.
  uint32_t window = 0;
  bool is_fogged = false;
  bool is_occluded = false;  ///< Whether its layer may have an occlusion map.
  bool is_peeled = false;    ///< If so it is blended, and only where it is behind its layer's `glass`.
};

inline constexpr uint32_t kBlindWindow = UINT32_MAX;

inline bool tests_depth(DepthMode mode) { return mode == DepthMode::use || mode == DepthMode::test; }
inline bool writes_depth(DepthMode mode) { return mode == DepthMode::use || mode == DepthMode::fill; }

/// Covers every sample and touches no depth.
struct SkyDraw {
  const SkyImage* image = nullptr;
  Lens lens;                 ///< A perspective one, whatever the layer's is.
  uint32_t before_draw = 0;  ///< The pass's draw that follows it, or the layer's `end_draw`.
};

/// Consecutive draws that share a camera and lights. Depth is cleared at its start.
struct Layer {
  Lens lens;
  Lighting lighting;
  uint32_t end_draw = 0;  ///< Its draws run from the previous layer's end to here.
  std::optional<SkyDraw> sky;
  std::optional<Rect> scissor;      ///< It draws only these pixels.
  std::optional<Color> background;  ///< First covers all that is there.
  /// Whether it is seen only through windows. Such layers come after all others, and after those that look into them.
  bool is_nested = false;
};

struct Pass {
  int width = 0, height = 0;
  int samples = 1;                  ///< For colour; every other output takes one sample, at the pixel's centre.
  std::optional<Color> background;  ///< Absent is transparent.
  std::vector<Layer> layers;
  std::span<const Draw> draws;  ///< Not owned, so that passes can share them.
  /// Only these pixels are drawn, just as the whole pass would draw them. The rest of each target is left as it is.
  std::optional<Rect> scissor;

  Rect area() const { return scissor.value_or(Rect{0, 0, width, height}); }
  size_t first_nested_layer() const {
    return std::ranges::partition_point(layers, [](const Layer& layer) { return !layer.is_nested; }) - layers.begin();
  }
  uint32_t first_draw_of(size_t layer) const { return layer == 0 ? 0 : layers[layer - 1].end_draw; }
};

/// `pass` with no sky and no layer's background, and only the draws of these rising indices. It refers to `room`.
inline Pass with_only(Pass pass, std::span<const uint32_t> indices, std::vector<Draw>& room) {
  room.clear();
  for (const uint32_t index : indices) room.push_back(pass.draws[index]);
  pass.draws = room;
  for (Layer& layer : pass.layers) {
    layer.end_draw = static_cast<uint32_t>(std::ranges::lower_bound(indices, layer.end_draw) - indices.begin());
    layer.sky.reset();
    layer.background.reset();
  }
  return pass;
}

}  // namespace tessera
