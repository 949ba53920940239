// The pass that draws what glass shows.
#pragma once

#include <vector>

#include "render/pass.hpp"

namespace tessera {

/// The layers of `pass` that have glass, each after those that its glass may show. Throws Error.
std::vector<size_t> layers_with_glass(const Pass& pass);

/// `pass` up to the end of `layer`, which is left without its tone map, its glass, and what lies wholly in front of all
/// of its glass. It refers to `room`.
Pass behind_glass(const Pass& pass, size_t layer, std::vector<Draw>& room);

}  // namespace tessera
