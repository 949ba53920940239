// Visiting a scene's objects and sprites.
#pragma once

#include <vector>

#include "tessera/scene.hpp"

namespace tessera {

template <typename Visit>
void walk_objects(std::vector<Object>& objects, const Visit& visit) {
  for (Object& object : objects) {
    visit(object);
    walk_objects(object.children, visit);
  }
}

/// Calls `visit` with every Object and Sprite, in the order of their ids.
template <typename Visit>
void walk_scene(Scene& scene, const Visit& visit) {
  const auto walk_screen = [&](auto& screen) {
    walk_objects(screen.objects, visit);
    for (Sprite& sprite : screen.sprites) visit(sprite);
  };
  walk_screen(scene);
  for (Screen& screen : scene.screens) walk_screen(screen);
}

}  // namespace tessera
