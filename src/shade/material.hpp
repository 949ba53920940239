// From interpolated fragments to their colours. Deferred and blended draws both come through here.
#pragma once

#include "shade/fragments.hpp"
#include "shade/light_list.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The shaders for `shade_alpha` and for `shade`.
Shader alpha_shader(const Material& material, const Mesh& mesh);
Shader full_shader(const Material& material, const Mesh& mesh);

/// Gives each wave its alpha, which is the same as `shade` gives.
void shade_alpha(const Batch& batch, const Lighting& lighting, Rgba* colors);

/// Gives each wave its finished colour, which is not yet clamped, and its alpha. If the colours are to be `blended`,
/// waves with no alpha at all are left unlit. The alpha of glass that `is_see_through` says how far it hides the page.
void shade(const Batch& batch, const LightList& lights, bool blended, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
