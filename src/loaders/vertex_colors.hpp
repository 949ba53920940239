#pragma once

#include <glm/vec4.hpp>
#include <span>
#include <string_view>

#include "tessera/assets.hpp"

namespace tessera {

/// Stands for a vertex that has no colour in a file where others have.
inline constexpr glm::vec4 kNoVertexColor{0, 0, 0, 0};

/// The value of full brightness in colours whose file doesn't say: 1 or 255.
float color_scale_of(std::span<const glm::vec4> colors);
/// The same, with a warning if it is 255.
float guess_color_scale(std::span<const glm::vec4> colors, ModelSource& source);

/// From `space` in 0..`scale` to linear light in 0..1. `kNoVertexColor` becomes white.
void decode_vertex_colors(std::span<glm::vec4> colors, float scale, ColorSpace space);

bool is_one_color(std::span<const glm::vec4> colors);

/// Of an alpha in 0..1 or 0..255. A 0 is as likely to be padding.
constexpr bool is_see_through(double alpha) { return alpha > 0 && alpha != 1 && alpha < 255; }

inline constexpr std::string_view kColorAlphaAdvisory = "the alpha of its colours is not drawn, so all is opaque";

}  // namespace tessera
