#pragma once

#include <glm/vec4.hpp>
#include <span>

#include "tessera/assets.hpp"

namespace tessera {

/// Stands for a vertex that has no colour in a file where others have.
inline constexpr glm::vec4 kNoVertexColor{0, 0, 0, 0};

/// The value of full brightness in colours whose file doesn't say: 1, or with a warning 255.
float guess_color_scale(std::span<const glm::vec4> colors, ModelSource& source);

/// From sRGB in 0..`scale` to linear light. `kNoVertexColor` becomes white.
void decode_vertex_colors(std::span<glm::vec4> colors, float scale);

}  // namespace tessera
