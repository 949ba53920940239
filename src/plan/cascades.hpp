// Sharing the view's depth among a directional light's maps (Zhang and others, "Parallel-Split Shadow Maps", 2006).
#pragma once

#include <vector>

#include "base/box.hpp"
#include "raster/geometry.hpp"
#include "tessera/scene.hpp"

namespace tessera {

struct Cascade {
  glm::dvec2 slice;  ///< The view depths that its map has to serve.
  glm::vec4 depths;  ///< As a ShadowMap has them.
};

inline bool has_cascades(const Shadows& shadows) { return shadows.cascades > 1 || shadows.distance; }

/// `receivers` is the box in view space around what can be shadowed.
std::vector<Cascade> plan_cascades(const Shadows& shadows, const DoubleBox& receivers, const Lens& lens);

}  // namespace tessera
