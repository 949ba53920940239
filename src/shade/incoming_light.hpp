#pragma once

#include "shade/shadow.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// One light, as it arrives at the fragments of a block.
struct IncomingLight {
  Vec3 toward;      ///< Unit length.
  Floats strength;  ///< The share of the light's colour that gets there.
};

TESSERA_LANEWISE IncomingLight unshadowed_light(const ViewLight& light, const Vec3& position) {
  if (light.type == LightType::directional) return {splat(-light.direction), 1.0F};
  const Vec3 offset = splat(light.position) - position;
  const Floats squared = dot(offset, offset);
  const Floats per_distance = 1.0F / sqrt(max(squared, 1e-37F));
  IncomingLight incoming{offset * per_distance, min(per_distance * per_distance, 1 / 0.0001F)};
  if (light.inverse_range_squared > 0) {
    const Floats reach = squared * light.inverse_range_squared;
    incoming.strength = incoming.strength * max(1.0F - reach * reach, 0.0F);
  }
  if (light.type == LightType::spot) {
    const Floats cosine = dot(incoming.toward, splat(-light.direction));
    const Floats inside = saturate((cosine - light.cos_outer) * light.inverse_cone_width);
    incoming.strength = incoming.strength * (inside * inside);
  }
  return incoming;
}

TESSERA_LANEWISE IncomingLight incoming_light(const ViewLight& light, const Fragments& f, const Vec3& normal,
                                              const Viewport& viewport) {
  IncomingLight incoming = unshadowed_light(light, view_position(f, viewport));
  if (light.shadow != nullptr && any(dot(normal, incoming.toward) * incoming.strength > 0.0F)) {
    Floats lit;
    look_up_shadow(*light.shadow, f, viewport, incoming.toward, lit);
    incoming.strength = incoming.strength * lit;
  }
  return incoming;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
