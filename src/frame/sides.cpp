#include "frame/sides.hpp"

#include <algorithm>

#include "frame/orbit.hpp"
#include "frame/renderer_state.hpp"
#include "plan/framing.hpp"

namespace tessera {

Camera camera_among_views(Renderer& renderer, const Scene& scene, const Predicate& filter, const glm::dvec2& view,
                          std::span<const glm::dvec2> views) {
  const double time = scene.time.value_or(0);
  Scene seen = scene;
  seen.camera = viewed_from(scene.camera, view, time);
  if (!frames_itself(seen.camera)) return seen.camera;

  ThreadPool& threads = renderer.state().runner.threads();
  const PreparedScene prepared(seen, filter, threads);
  const Reach subject = subject_of(prepared, prepared.scene().camera, threads);
  Camera unframed = prepared.unframed_camera();
  if (const DoubleBox bounds = bounds_of(subject); !unframed.target)
    unframed.target = bounds.empty() ? glm::dvec3(0) : bounds.center();

  double distance = 0;
  std::optional<double> height;
  for (const glm::dvec2& each : views) {
    unframed.view = each;
    const Camera fitted = framed(unframed, prepared.framing_size(), subject);
    distance = std::max(distance, glm::distance(*fitted.position, *fitted.target));
    height = std::max(height, fitted.height);
  }
  unframed.position = *unframed.target + distance * toward_camera(view);
  unframed.up = up_for_view(unframed.up, view);
  unframed.height = height;
  return unframed;
}

}  // namespace tessera
