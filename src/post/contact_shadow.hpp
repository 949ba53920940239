#pragma once

#include "base/grid.hpp"

namespace tessera {

/// How many times its `spread` a contact shadow reaches beyond what casts it.
inline constexpr float kContactShadowReach = 3;

/// The shadow, 0..1, that light from all around leaves on a floor. `heights` says how far over each of its texels the
/// lowest thing is, or infinity. They and `spread`, the widest blur, are in texels.
Grid<float> contact_shadow(const Grid<float>& heights, float spread, ThreadPool& threads);

}  // namespace tessera
