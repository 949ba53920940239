#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Dims each fragment by the map's pixels that lie on its own surface. One that the map doesn't show keeps its light.
void apply_occlusion(const OcclusionMap& map, const Batch& batch, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
