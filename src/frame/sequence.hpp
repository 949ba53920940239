// The frames of a film: the time and the cameras of each. Any frame can be asked for without those before it.
#pragma once

#include <optional>
#include <vector>

#include "assets/texture_image.hpp"
#include "frame/orbit.hpp"

namespace tessera {

struct FramePlan {
  int count = 1;
  std::optional<int> frames_a_turn;  ///< Of a turntable.
  std::optional<double> fps;         ///< Absent, time stands still.

  std::optional<double> time_of(const Scene& scene, int frame) const {
    return fps ? scene.time.value_or(0) + frame / *fps : scene.time;
  }
};

/// What looks through a camera: a screen, counting from the top level, or a camera texture.
struct Viewer {
  size_t screen = 0;
  std::optional<CameraFeed> feed;
};

/// A camera that frames the scene keeps the first frame's pose, or stands back as far as any other frame needs.
class Sequence {
 public:
  /// Throws Error if the scene is not valid.
  Sequence(Renderer& renderer, const Scene& scene, const Predicate& filter, const FramePlan& plan);

  /// Makes the scene that it was given, or a copy of it, that of this frame. Throws Error.
  void advance(Scene& scene, int frame, Renderer& renderer, const Predicate& filter) const;

 private:
  struct Framing {
    Viewer viewer;
    int first_showing = 0;       ///< The first frame in which it has a subject.
    std::optional<Camera> held;  ///< Absent if the camera moves by itself.
  };

  void add_framing(const Scene& scene, const Viewer& viewer, const Predicate& filter, ThreadPool& threads);
  void set_time_and_framings(Scene& scene, int frame, const Predicate& filter, ThreadPool& threads) const;

  FramePlan plan_;
  std::vector<Framing> framings_;       ///< Empty if nothing moves.
  std::optional<Turntable> turntable_;  ///< Absent also if the camera moves by itself.
};

}  // namespace tessera
