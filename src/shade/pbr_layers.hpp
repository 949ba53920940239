// What glTF's material extensions add to a surface, with their maps read. Only those that the material uses are set.
#pragma once

#include "shade/pbr_surface.hpp"
#include "shade/tangent_space.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

struct PbrLayers {
  Vec3 reflectance;  ///< Of the non-metal, head-on. This and the next two are always set.
  Floats specular_weight, transmission;

  Floats anisotropy;
  TangentFrame grain;  ///< Highlights stretch along its u.

  Floats film;
  Vec3 film_on_dielectric, film_on_metal;

  Vec3 sheen;
  Floats sheen_roughness, sheen_albedo;

  Vec3 coat_normal;
  Floats coat_roughness;
  Floats coat;  ///< The share of the light that it reflects toward the camera.
};

/// With `glossiness`, it also changes the `surfaces`.
void find_pbr_layers(const Receiver& receiver, PbrSurface* surfaces, PbrLayers* out);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
