// The twin's texture and sky lookups.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "tessera/texture.hpp"

namespace tessera::twin {

/// `per_column` and `per_row` are the uv's screen derivatives.
glm::dvec4 sample_texture(const Texture& texture, glm::dvec2 uv, glm::dvec2 per_column, glm::dvec2 per_row);

glm::dvec4 sample_sky(const SkyImage& sky, const glm::dvec3& direction);

}  // namespace tessera::twin
