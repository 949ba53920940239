// Shadow maps: depth-only passes over a picture's own draws, as seen from its lights.
#pragma once

#include <vector>

#include "model/limits.hpp"
#include "plan/draw_list.hpp"
#include "plan/shadow_fit.hpp"

namespace tessera {

/// The map of one light on one layer, or one of its cascades.
struct ShadowView {
  size_t layer, light;  ///< Into the draw list's layers, and that layer's lights.
  ShadowMap map;        ///< All but its z-buffer.
  View view;
  std::vector<uint32_t> casters;  ///< The scene's parts.
  SeenTexels seen;
  glm::dvec3 camera_eye;  ///< What billboards face.
  /// An earlier one whose z-buffer serves this one too, as a lamp's does for all views of a sector.
  std::optional<size_t> shares;
};

/// A light gets no map if no shadow of its can be in the picture. Throws Error.
std::vector<ShadowView> plan_shadows(const PreparedScene& prepared, const DrawList& list, ThreadPool& threads);

/// The pass refers to `draws`, which it fills.
Pass shadow_pass(const PreparedScene& prepared, const ShadowView& shadow, int face, ThreadPool& threads,
                 std::vector<Draw>& draws);

/// The same for any view of these parts of the scene, on a square map.
Pass depth_pass(const PreparedScene& prepared, std::span<const uint32_t> casters, const glm::dvec3& camera_eye,
                const View& view, int size, ThreadPool& threads, std::vector<Draw>& draws);

}  // namespace tessera
