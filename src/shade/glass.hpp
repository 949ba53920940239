// Glass shows the backdrop where its refracted ray leaves the volume, blurred by its roughness
// (KHR_materials_transmission and KHR_materials_volume).
#pragma once

#include "shade/pbr_surface.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

struct Refraction {
  Rgba behind;         ///< Premultiplied.
  Vec3 transmittance;  ///< The share that the volume does not absorb.
};

/// With no backdrop, all is black behind the glass.
void refract(const Batch& batch, const Lighting& lighting, const PbrSurface* surfaces, Refraction* out);

/// Makes the fragments that are not behind the nearest glass wholly transparent. This is depth peeling (Everitt,
/// "Interactive Order-Independent Transparency", 2001).
void peel_before_glass(const ZImage& glass, const Batch& batch, Rgba* colors);

/// Gives finished glass the alpha that lets a page show through it, where the backdrop was transparent. For glass that
/// is not `blended`, that is all of its alpha.
void make_see_through(Waves waves, const Vec3* unfilled, bool blended, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
