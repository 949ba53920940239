// From interpolated fragments to their colours. Deferred and blended draws both come through here.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The shaders for `shade_base` and for `shade`.
Shader base_shader(const Material& material, const Mesh& mesh);
Shader full_shader(const Material& material, const Mesh& mesh);

/// Gives each block its unlit base colour, with the fragment's alpha.
void shade_base(const Batch& batch, Rgba* colors);

/// Gives each block its finished colour, which is not yet clamped, and its alpha.
void shade(const Batch& batch, const Lighting& lighting, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
