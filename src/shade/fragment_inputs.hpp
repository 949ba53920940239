#pragma once

#include "shade/machine.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Gives `machine` what it reads of a Fragment. The batch's fragments are those at `side`.
void feed_fragment(const Batch& batch, const Lighting& lighting, glsl::Side side, Machine& machine);

/// Gives it directions in view space, as directions in the world.
void feed_directions(const Vec3* directions, Waves waves, const Lighting& lighting, glsl::Side side, glsl::Slots slots,
                     Machine& machine);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
