#pragma once

#include "shade/fragments.hpp"
#include "shade/light_list.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// One light, as it arrives at the fragments of a wave.
struct IncomingLight {
  Vec3 toward;      ///< Unit length.
  Floats strength;  ///< The share of the light's colour that gets there.
  Floats facing;    ///< max(N.L, 0).

  TESSERA_LANEWISE Mask arrives() const { return min(facing, strength) > 0.0F; }
};

/// A batch as its lights see it.
struct Receiver {
  /// Finds the positions and their bounds only if some light needs them.
  Receiver(const Batch& lit_batch, const Vec3* unit_normals, const LightList& lights);

  /// Whether the light's range ends before all of it.
  bool is_out_of_reach(const ViewLight& light) const;

  Vec3 positions[kBatchSize];
  const Batch& batch;
  const Vec3* normals;
  /// If set, these stand for a `pbr` material's own factors and their map.
  const Floats *metallic = nullptr, *roughness = nullptr;
  Box bounds;
};

/// One light on its way to a batch, shadows aside. The root and the division take long, so they are started for all of
/// the waves before anything waits for them.
class LightRays {
 public:
  TESSERA_LANEWISE LightRays(const ViewLight& light, const Receiver& receiver, Floats* per_distance)
      : light_(light), positions_(receiver.positions), normals_(receiver.normals), per_distance_(per_distance) {
    if (light_.type == LightType::directional) return;
    for (const int i : receiver.batch.waves) per_distance[i] = inverse_length(splat(light_.position) - positions_[i]);
  }

  TESSERA_LANEWISE IncomingLight at(int wave) const {
    IncomingLight incoming{splat(-light_.direction), 1.0F, 0.0F};
    if (light_.type != LightType::directional)
      incoming = from_lamp(splat(light_.position) - positions_[wave], per_distance_[wave]);
    incoming.facing = max(dot(normals_[wave], incoming.toward), 0.0F);
    return incoming;
  }

 private:
  /// The falloff and the cone are those of KHR_lights_punctual: max(1 - (d / range)^4, 0) / d^2, times the square of
  /// how far the cosine lies from the outer angle's toward the inner one's.
  TESSERA_LANEWISE IncomingLight from_lamp(const Vec3& offset, const Floats& per_distance) const {
    IncomingLight incoming{offset * per_distance, min(per_distance * per_distance, 1 / 0.0001F), 0.0F};
    if (light_.inverse_range_squared > 0) {
      const Floats reach = dot(offset, offset) * light_.inverse_range_squared;
      incoming.strength = incoming.strength * max(1.0F - reach * reach, 0.0F);
    }
    if (light_.type == LightType::spot) {
      const Floats cosine = dot(incoming.toward, splat(-light_.direction));
      const Floats inside = saturate((cosine - light_.cos_outer) * light_.inverse_cone_width);
      incoming.strength = incoming.strength * (inside * inside);
    }
    return incoming;
  }

  const ViewLight light_;  ///< No store can be thought to change a copy.
  const Vec3 *positions_, *normals_;
  const Floats* per_distance_;
};

/// Returns the waves in which some fragment faces the light and gets some of it, shadows counted. To the others it
/// adds exactly nothing.
Waves receive_light(const ViewLight& light, const Receiver& receiver, IncomingLight* incoming);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
