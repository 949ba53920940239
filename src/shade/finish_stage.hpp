// The last stage of shading: from the light that leaves a surface to its colour in the picture.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// For a material that is lit. `unfilled` is as `reflect_lights` left it.
void finish_lit(const Batch& batch, const Lighting& lighting, const Vec3* unfilled, bool blended, Rgba* colors);

/// For a shader that needs `Shader::kFog`, lit or not. It comes last.
void add_fog(const Batch& batch, const Lighting& lighting, Rgba* colors);
/// The inverse, for a premultiplied colour that has its fog already and is about to get that of `f` again.
void remove_fog(const Fog& fog, const Fragments& f, const Viewport& viewport, Rgba& color);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
