// Picks and explanations in the words that the command and the Python module share.
#pragma once

#include <string>

#include "base/json_value.hpp"
#include "tessera/query.hpp"

namespace tessera {

/// A JSON object.
std::string hit_text(const Hit& hit);
JsonValue explanation_json(glm::ivec2 pixel, const Explanation& explanation);

std::string outcome_word(Outcome outcome);
/// "#rrggbb".
std::string hex_color(Rgba8 color);

}  // namespace tessera
