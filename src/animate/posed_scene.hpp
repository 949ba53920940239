// A scene at its time. Nothing here remembers an earlier moment, so frames can be drawn in any order.
#pragma once

#include <memory>

#include "tessera/scene.hpp"

namespace tessera {

/// Whether the scene has a time, and anything but a material that follows it. Throws Error.
bool moves(const Scene& scene);

/// With its tracks played and gone, but still in its parent's space. Throws Error.
Camera camera_at(Camera camera, double time);

/// A copy in which the tracks have set their members and are gone. Meshes are left to clip_player.hpp, and
/// materials to live_materials.hpp, since which ones are drawn is settled later. Throws Error.
std::unique_ptr<Scene> posed_scene(const Scene& scene);

}  // namespace tessera
