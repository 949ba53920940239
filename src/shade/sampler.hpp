#pragma once

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Reads `texture` for each block of `batch`, at the block's uv times `uv_scale`.
void sample(const Texture& texture, std::span<const Fragments> batch, Rgba* out, glm::vec2 uv_scale = glm::vec2(1));

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
