// From interpolated fragments to their colours. Deferred and blended draws both come through here.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The shaders for `shade_base` and for `shade`.
Shader base_shader(const Material& material, const Mesh& mesh);
Shader full_shader(const Material& material, const Mesh& mesh);

/// Sets each block's colour to the unlit base colour, with the fragment's alpha.
void shade_base(const Shader& shader, std::span<Fragments> batch);

/// Sets each block's finished colour, which is not yet clamped, and its alpha.
void shade(const Shader& shader, const Lighting& lighting, const Viewport& viewport, std::span<Fragments> batch);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
