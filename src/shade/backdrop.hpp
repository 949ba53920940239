#pragma once

#include <glm/vec4.hpp>
#include <vector>

namespace tessera {

/// A view drawn without its glass, for the glass to look into: premultiplied linear light that is not tone-mapped.
struct Backdrop {
  struct Level {
    const glm::vec4* pixels;  ///< Row by row from the top.
    int width, height;
  };

  /// The first is the picture's size. Each other is the one before it, blurred and halved, and the last is one pixel.
  std::vector<Level> levels;
  bool is_opaque = true;  ///< Whether the picture has a background.
};

}  // namespace tessera
