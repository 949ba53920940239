#pragma once

#include "shade/incoming_light.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Turns each wave's base colour into the light that it reflects.
void light_phong(const Receiver& receiver, const LightList& lights, Rgba* colors);

/// What surfaces of these base colours reflect of the sky, which the lighting must have.
void reflect_sky_phong(const Receiver& receiver, const Lighting& lighting, const Rgba* bases, Vec3* out);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
