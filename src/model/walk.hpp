// Visiting a scene's objects and sprites.
#pragma once

#include "tessera/scene.hpp"

namespace tessera {

template <typename Objects, typename Visit>
void walk_objects(Objects& objects, const Visit& visit) {
  for (auto& object : objects) {
    visit(object);
    walk_objects(object.children, visit);
  }
}

/// Calls `visit` with every Object and Sprite, in the order of their ids.
template <typename MaybeConstScene, typename Visit>
void walk_scene(MaybeConstScene& scene, const Visit& visit) {
  const auto walk_screen = [&](auto& screen) {
    walk_objects(screen.objects, visit);
    for (auto& sprite : screen.sprites) visit(sprite);
  };
  walk_screen(scene);
  for (auto& screen : scene.screens) walk_screen(screen);
}

}  // namespace tessera
