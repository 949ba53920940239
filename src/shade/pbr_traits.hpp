// What a `pbr` material's keys ask of the pipeline.
#pragma once

#include "shade/backdrop.hpp"
#include "shade/lighting.hpp"
#include "tessera/material.hpp"

namespace tessera {

inline bool is_glass(const Material& material) {
  return material.type == MaterialType::pbr && material.transmission > 0;
}

/// Whether it is glass on a transparent background, which leaves the picture partly transparent.
inline bool is_see_through(const Material& material, const Lighting& lighting) {
  return lighting.backdrop != nullptr && !lighting.backdrop->is_opaque && is_glass(material);
}

/// Whether a `pbr` material needs more than the metallic-roughness model.
inline bool is_layered(const Material& m) {
  return m.ior != 1.5F || m.specular_weight != 1 || m.specular_color != Color(1) || m.specular_weight_map ||
         m.specular_color_map || m.glossiness || m.transmission > 0 || m.clearcoat > 0 || m.sheen_color != Color(0) ||
         m.iridescence > 0 || m.anisotropy > 0;
}

/// The map whose uvs give tangents to a mesh that has none.
inline const Texture& tangent_map(const Material& material) {
  if (material.normal_map) return material.normal_map;
  return material.clearcoat_normal_map ? material.clearcoat_normal_map : material.anisotropy_map;
}

}  // namespace tessera
