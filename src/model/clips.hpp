// Which of its model's clips an object plays.
#pragma once

#include "assets/rigged_mesh.hpp"
#include "tessera/scene.hpp"

namespace tessera {

inline bool has_clips(const Mesh& mesh) { return mesh.rigging && mesh.rigging->rig; }

/// False for the default choice on a mesh that has no clips, which is no mistake.
inline bool asks_for_clip(const Object& object) {
  if (!object.clip || !object.mesh) return false;
  return has_clips(*object.mesh) || object.clip->index != 0 || !object.clip->name.empty();
}

/// Throws Error, without a place, if the mesh has no such clip.
const Clip& chosen_clip(const Mesh& mesh, const Playback& playback);

}  // namespace tessera
