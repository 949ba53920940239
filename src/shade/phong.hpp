#pragma once

#include "shade/incoming_light.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Turns each wave's base colour into the light that it reflects.
void light_phong(const Receiver& receiver, const LightList& lights, Rgba* colors);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
