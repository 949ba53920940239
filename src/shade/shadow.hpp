#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// The share of a light, 0..1, that nothing keeps from each fragment. `toward` points at the light.
void look_up_shadow(const ShadowMap& map, const Fragments& f, const Viewport& viewport, const Vec3& toward,
                    Floats& lit);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
