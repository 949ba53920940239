// The textures that a material has, by what they are for.
#pragma once

#include <array>

#include "tessera/material.hpp"

namespace tessera {

/// Those that only the extensions of `pbr` read.
inline constexpr std::array kExtensionMaps{&Material::specular_weight_map,
                                           &Material::specular_color_map,
                                           &Material::transmission_map,
                                           &Material::thickness_map,
                                           &Material::clearcoat_map,
                                           &Material::clearcoat_roughness_map,
                                           &Material::clearcoat_normal_map,
                                           &Material::sheen_color_map,
                                           &Material::sheen_roughness_map,
                                           &Material::iridescence_map,
                                           &Material::iridescence_thickness_map,
                                           &Material::anisotropy_map};

/// Calls `visit(texture)` for each texture that has an image.
template <typename MaybeConstMaterial, typename Visit>
void for_each_map(MaybeConstMaterial& material, const Visit& visit) {
  const auto visit_if_set = [&](auto& texture) {
    if (texture) visit(texture);
  };
  for (const auto map : {&Material::texture, &Material::alpha_map, &Material::normal_map, &Material::splat,
                         &Material::metallic_roughness_map, &Material::occlusion_map, &Material::emissive_map}) {
    visit_if_set(material.*map);
  }
  for (auto& layer : material.layers) visit_if_set(layer.texture);
  for (const auto map : kExtensionMaps) visit_if_set(material.*map);
  for (auto& [name, parameter] : material.parameters) visit_if_set(parameter.texture);
}

}  // namespace tessera
