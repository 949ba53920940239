// An MTL file that a scene names as a material.
#pragma once

#include "scene/sources.hpp"
#include "tessera/material.hpp"

namespace tessera {

/// Its first material, with a warning if it has others. Throws Error.
Material read_material_library(Json name, SceneSources& sources);

}  // namespace tessera
