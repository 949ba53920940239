// Placing a camera that has no position so that it shows everything. docs/cameras-and-lights.md has the formulas.
#pragma once

#include "plan/reach.hpp"
#include "plan/view.hpp"

namespace tessera {

inline bool frames_itself(const Camera& camera) {
  return !camera.position && !camera.extrinsics && camera.model_camera.empty();
}

/// Whether the part is drawn, and stays put when the camera moves.
bool counts_in_framing(const PreparedScene& prepared, uint32_t part);

/// What `camera`, which belongs to the prepared scene, has to show: all that the picture draws through it, apart from
/// what follows it. It refers to `prepared` and `threads`.
Reach subject_of(const PreparedScene& prepared, const Camera& camera, ThreadPool& threads);

/// `camera` with a position, a target and, if it is orthographic, a height.
Camera framed(const Camera& camera, const glm::ivec2& picture_size, const Reach& subject);

/// Subjects that reach equally far in each of these fit in one another's frames.
std::vector<glm::dvec3> framing_directions(const Camera& camera, const glm::ivec2& picture_size);

/// Whether all of the subject is in front of the near plane and inside the picture.
bool shows_whole(const View& view, const glm::ivec2& picture_size, const Reach& subject);

}  // namespace tessera
