#pragma once

#include "tessera/assets.hpp"

namespace tessera {

/// Registers the model formats that Tessera knows, just as a program registers its own.
void register_builtin_loaders(AssetCache& cache);

}  // namespace tessera
