#pragma once

#include "plan/view.hpp"
#include "shade/lighting.hpp"

namespace tessera {

/// The scene's lights in view space, or the default rig if it has none. The lights have passed their checks.
Lighting lighting_for(const Scene& scene, const View& view);

}  // namespace tessera
