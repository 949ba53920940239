#pragma once

#include "assets/texel_budget.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// The images whose alpha may decide what a pixel shows, and so what a pick or a buffer says. Some may repeat.
TextureImages images_that_cut_out(const Scene& scene);

}  // namespace tessera
