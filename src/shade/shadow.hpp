#pragma once

#include "shade/incoming_light.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Leaves each wave the share of its light that nothing keeps from it.
void apply_shadow(const ShadowMap& map, const Batch& batch, IncomingLight* incoming);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
