// Moving a camera about its target.
#pragma once

#include <utility>

#include "plan/reach.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

/// `camera`, looking from this azimuth and elevation. One that has a position keeps its target and its distance; any
/// other frames the scene from there. One that tracks would move stays where they have it at `time`.
Camera viewed_from(Camera camera, const glm::dvec2& view, double time = 0);

/// What a turntable's first camera would have to be shown to see `subject` as the camera of `frame` does.
Reach turned_back(Reach subject, const glm::dvec3& pivot, int frame, int frame_count);

/// The cameras of a turntable: the scene's camera circles its target about +Y, starting where it is. One that frames
/// the scene keeps one distance throughout, and starts farther back only if some frame would otherwise be cut off.
class Turntable {
 public:
  /// Throws Error if the scene is not valid.
  Turntable(Renderer& renderer, const Scene& scene, const Predicate& filter, int frame_count);
  /// `start` has a position.
  Turntable(Camera start, const glm::dvec3& pivot, int frame_count)
      : start_(std::move(start)), pivot_(pivot), frame_count_(frame_count) {}

  /// What to put in the scene's `camera` for this frame.
  Camera camera(int frame) const;

 private:
  Camera start_;
  glm::dvec3 pivot_{0};
  int frame_count_;
};

}  // namespace tessera
