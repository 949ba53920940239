// The last stage of shading: from the light that leaves a surface to its colour in the picture.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// For a material that is lit. `unfilled` is as `reflect_lights` left it.
void finish_lit(const Batch& batch, const Lighting& lighting, const Vec3* unfilled, bool blended, Rgba* colors);

/// For a shader that needs `Shader::kFog`, lit or not. It comes last.
void add_fog(const Batch& batch, const Lighting& lighting, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
