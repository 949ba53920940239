#pragma once

#include <glm/vec4.hpp>

#include "shade/fragments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

/// Reads `texture` for each wave of `batch`, at its uv times `uv_scale`, and multiplies it by `tint`.
void sample(const Texture& texture, const Batch& batch, Rgba* out, const glm::vec4& tint = glm::vec4(1),
            glm::vec2 uv_scale = glm::vec2(1));

/// The same, but only alpha is sure to be written.
void sample_alpha(const Texture& texture, const Batch& batch, Rgba* out, float opacity = 1);

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
