// The passes that draw what glass shows.
#pragma once

#include <vector>

#include "render/pass.hpp"

namespace tessera {

/// The layers of `pass` that have glass, each after those that its glass may show. Throws Error.
std::vector<size_t> layers_with_glass(const Pass& pass);

/// Whether something blended may be behind the layer's glass at some pixels and before it at others. There it must be
/// left out of the backdrop, or it would be blended twice.
bool needs_peeling(const Pass& pass, size_t layer);
/// For the depths of the layer's nearest glass. It refers to `room`.
Pass only_glass(const Pass& pass, size_t layer, std::vector<Draw>& room);

/// `pass` up to the end of `layer`, which is left without its tone map, its glass, and what is drawn over that.
/// `glass` must hold the depths of `only_glass` if the layer `needs_peeling`. The result refers to it and to `room`.
Pass behind_glass(const Pass& pass, size_t layer, const ZImage& glass, std::vector<Draw>& room);

}  // namespace tessera
