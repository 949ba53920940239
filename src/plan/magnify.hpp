#pragma once

#include <span>

#include "render/pass.hpp"

namespace tessera {

/// Makes the pass draw the same picture `factor` times as large, with lines and points that much wider. `draws` are the
/// pass's own.
void magnify(Pass& pass, std::span<Draw> draws, int factor);

}  // namespace tessera
