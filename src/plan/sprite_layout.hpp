// Sprites whose rectangles follow from the picture's size, from an object's place in it, or from their text.
#pragma once

#include "tessera/scene.hpp"

namespace tessera {

/// How far across and down a rectangle the point lies.
inline glm::dvec2 share_of(Anchor anchor) {
  const auto index = static_cast<int>(anchor);
  return glm::dvec2(glm::ivec2(index % 3, index / 3)) / 2.0;
}

/// Whether its `rect` is anything but its pixels as they stand. `PreparedScene::settle_sprites` places such a one.
inline bool needs_layout(const Sprite& sprite) {
  return sprite.text || sprite.anchor != Anchor::top_left || sprite.pivot != Anchor::top_left || !sprite.attach.empty();
}

}  // namespace tessera
