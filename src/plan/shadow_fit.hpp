// Where a directional light's shadow map has to reach.
#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "base/thread_pool.hpp"
#include "render/pass.hpp"

namespace tessera {

/// One layer's draws as a light meets them.
struct ShadowSubject {
  std::span<const Draw> draws;
  std::span<const uint8_t> casts;  ///< By draw.
  const Lens& lens;
  glm::ivec2 picture_size;
};

/// A box that holds every shadow that the camera sees, or an empty one. It is in view space turned by
/// `light_from_view`, in which the light travels along +Z.
DoubleBox shadowed_space(const ShadowSubject& subject, const glm::dmat3& light_from_view, ThreadPool& threads);

}  // namespace tessera
