// A pass: ordered draws and the picture that they go into. Screens, shadow maps and picks are all made of these.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "raster/geometry.hpp"
#include "shade/lighting.hpp"

namespace tessera {

struct Draw {
  Geometry geometry;
  const Material* material = nullptr;  ///< Never null. Draws that share one are shaded together.
  DepthMode depth = DepthMode::use;
  Blend blend = Blend::none;
  float alpha_cutoff = 0;
};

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
};

struct Pass {
  int width = 0, height = 0;
  int samples = 1;                  ///< For colour; every other output takes one sample, at the pixel's centre.
  std::optional<Color> background;  ///< Absent is transparent.
  std::vector<Layer> layers;
  std::vector<Draw> draws;
};

/// The last fragment drawn at a pixel.
struct Visible {
  static constexpr uint32_t kNothing = UINT32_MAX, kSky = UINT32_MAX - 1;

  uint32_t draw = kNothing;  ///< Into the pass's draws, or one of the two above.
  uint32_t primitive = 0;    ///< Into the mesh's primitives.
  /// Of a wireframe, the edge from this corner to the next; of point fill, this corner. Otherwise 0.
  uint8_t corner = 0;
  bool back_face = false;

  bool operator==(const Visible&) const = default;
};

}  // namespace tessera
