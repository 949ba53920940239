// Placing a camera that has no position so that it shows everything. docs/cameras-and-lights.md has the formulas.
#pragma once

#include "plan/reach.hpp"
#include "plan/view.hpp"

namespace tessera {

inline bool frames_itself(const Camera& camera) {
  return !camera.position && !camera.extrinsics && camera.model_camera.empty();
}

/// A lens is given by its height, so what is framed for the narrower of two pictures fits the other too.
inline bool is_narrower(const glm::ivec2& size, const glm::ivec2& other) {
  return int64_t{size.x} * other.y < int64_t{other.x} * size.y;
}

/// Whether the part is drawn, and stays put when the camera moves.
bool counts_in_framing(const PreparedScene& prepared, uint32_t part);

/// The parts that the picture draws through `camera`, which belongs to the prepared scene, if they count in framing and
/// match `terms`.
std::vector<uint32_t> framed_parts(const PreparedScene& prepared, const Camera& camera, const Predicate& terms);

/// What such a camera has to show, by its own `frame`. It refers to `prepared` and `threads`.
Reach subject_of(const PreparedScene& prepared, const Camera& camera, ThreadPool& threads);

/// `camera` with a position, a target and, if it is orthographic, a height.
Camera framed(const Camera& camera, const glm::ivec2& picture_size, const Reach& subject);

/// Subjects that reach equally far in each of these fit in one another's frames.
std::vector<glm::dvec3> framing_directions(const Camera& camera, const glm::ivec2& picture_size);

/// Whether all of the subject is in front of the near plane and inside the picture.
bool shows_whole(const View& view, const glm::ivec2& picture_size, const Reach& subject);

}  // namespace tessera
