// Colours. Inside the library they are linear light; files and pictures hold sRGB.
#pragma once

#include <optional>
#include <string_view>

#include "tessera/glm_layout.hpp"

namespace tessera {

/// Red, green and blue in linear light, 0..1.
using Color = glm::vec3;

/// The colour whose sRGB-encoded channels, in 0..1, are given.
TESSERA_PASSES_FLOATS Color srgb(double red, double green, double blue);

/// Reads "#rgb" or "#rrggbb".
TESSERA_PASSES_FLOATS std::optional<Color> parse_color(std::string_view text);

}  // namespace tessera
