#pragma once

#include "plan/draw_list.hpp"
#include "shade/lighting.hpp"

namespace tessera {

/// The lights and the fog of the view's sector, in view space. A scene without lights gets the default rig.
Lighting lighting_for(const PreparedScene& prepared, const LayerView& seen);

}  // namespace tessera
