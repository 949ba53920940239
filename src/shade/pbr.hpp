#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Turns each block's base colour into the light that it reflects. The normals are unit length.
void light_pbr(const Material& material, const Lighting& lighting, const Viewport& viewport,
               std::span<Fragments> batch);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
