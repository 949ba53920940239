#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Turns each block's base colour into the light that it reflects. The normals are unit length.
void light_phong(const Batch& batch, const Lighting& lighting, const Vec3* normals, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
