#include "assets/texture_image.hpp"

#include <cassert>

namespace tessera {

void TextureImage::require_level([[maybe_unused]] int level) const noexcept { assert(level >= finest_ready_level()); }

}  // namespace tessera
