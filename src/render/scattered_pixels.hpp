#pragma once

#include <glm/vec2.hpp>

#include "render/pass_runner.hpp"

namespace tessera {

/// The last fragment of one group of draws at each of `pixels`. Only the tiles that hold them are drawn.
std::vector<Visible> visible_at(PassRunner& runner, Pass pass, DrawMask group, std::span<const glm::ivec2> pixels);

/// Every fragment of one group of draws at a pixel's centre, in order.
std::vector<TracedFragment> trace_at(PassRunner& runner, Pass pass, DrawMask group, glm::ivec2 pixel);

}  // namespace tessera
