// Where a directional light's shadow map has to reach.
#pragma once

#include <glm/mat3x3.hpp>
#include <optional>
#include <span>
#include <vector>

#include "base/thread_pool.hpp"
#include "render/pass.hpp"

namespace tessera {

/// One layer's draws as a light meets them.
struct ShadowSubject {
  std::span<const Draw> draws;
  std::span<const uint8_t> casts;  ///< By draw.
  Lens lens;
  glm::ivec2 picture_size;
  std::optional<glm::dvec2> slice;  ///< Only what lies between these two view depths counts as seen.
};

/// The box, in view space, around all that is seen and can be shadowed.
DoubleBox receiving_space(const ShadowSubject& subject, ThreadPool& threads);

/// A box that holds every shadow that the camera sees, or an empty one. It is in view space turned by
/// `light_from_view`, in which the light travels along +Z.
DoubleBox shadowed_space(const ShadowSubject& subject, const glm::dmat3& light_from_view, ThreadPool& threads);

/// The part of a map that the picture can look up. Every lookup starts on a pixel's ray, and a directional light sees
/// all of those rays within a wedge. Casters outside it need not be drawn (Bittner and others, "Shadow Caster Culling
/// for Efficient Shadow Mapping", 2011).
class SeenTexels {
 public:
  SeenTexels(const ShadowMap& map, const Lens& camera, glm::ivec2 picture_size);

  bool may_include(const Rect& texels) const;

 private:
  std::vector<glm::dvec3> sides_;  ///< Lines on the map. Seen texels have dot(side, (x, y, 1)) >= 0.
};

}  // namespace tessera
