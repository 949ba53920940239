// The second stage of shading: from a surface to the light that leaves it.
#pragma once

#include "shade/incoming_light.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Turns base colours into the light that they reflect, by the formula of the material's type. For glass, `unfilled`
/// gets the share of the light from behind the picture that would come through.
void reflect_lights(const Receiver& receiver, const LightList& lights, Rgba* colors, Vec3* unfilled);

void add_emission(const Batch& batch, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
