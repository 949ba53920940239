#pragma once

#include "tessera/assets.hpp"

namespace tessera {

/// Gives an advisory if a few vertices lie so far out that a camera which frames the model shows the rest as a speck.
void advise_of_strays(const MeshData& data, ModelSource& source);

}  // namespace tessera
