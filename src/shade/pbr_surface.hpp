// What the metallic-roughness model and its layered form have in common.
#pragma once

#include "shade/incoming_light.hpp"
#include "shade/microfacet.hpp"
#include "shade/sky.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

struct PbrSurface {
  Vec3 base, normal, view;
  Floats metallic, roughness;
  Floats facing_view;
  Floats a2, view_masking;  ///< GGX's alpha squared, and the view's side of the visibility term.

  TESSERA_LANEWISE void set_roughness(const Floats& value) {
    roughness = value;
    a2 = ggx_alpha(value) * ggx_alpha(value);
    view_masking = smith_masking(a2, facing_view);
  }
};

/// `colors` are the base colours.
void find_pbr_surfaces(const Receiver& receiver, const Rgba* colors, PbrSurface* out);

/// The sky's light from around each of `rays`. These are in view space, and are used up.
void gather_sky_light(const Lighting& lighting, Waves waves, SkyRay* rays, Vec3* out);
/// The same with the ambient light, and for a layer that may have no sky.
void gather_surroundings(const Lighting& lighting, Waves waves, SkyRay* rays, Vec3* out);

/// Dims `colors` by the material's occlusion map, which it must have.
void occlude(const Batch& batch, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
