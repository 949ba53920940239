#pragma once

#include "shade/incoming_light.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Turns each wave's base colour into the light that it reflects.
void light_pbr(const Receiver& receiver, const LightList& lights, Rgba* colors);

/// The same for a material that `is_layered`. For glass, `unfilled` gets the share of the light from behind the picture
/// that would come through.
void light_layered_pbr(const Receiver& receiver, const LightList& lights, Rgba* colors, Vec3* unfilled);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
