// The first stage of shading: what a material's keys and maps say of each fragment.
#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The unlit base colour and the alpha, or perhaps only that.
void find_base(const Batch& batch, bool alpha_only, Rgba* colors);

/// In view space, of unit length, and bent by the normal map.
void find_normals(const Batch& batch, Vec3* normals);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
