#include "frame/orbit.hpp"

#include <algorithm>
#include <limits>

#include "animate/posed_scene.hpp"
#include "base/portable_math.hpp"
#include "frame/renderer_state.hpp"
#include "plan/framing.hpp"

namespace tessera {
namespace {

/// Between this many even turns a subject sticks out by a thousandth of its radius, which the margin covers.
constexpr int kMostFramedTurns = 72;

/// Takes +Z toward +X, as a growing azimuth does.
glm::dmat3 turn_about_y(int step, int steps) {
  const auto [sine, cosine] = portable::sin_cos_degrees(360.0 * step / steps);
  return {{cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}};
}

/// The subject in all of its turns at once, as the first frame's camera would see them.
Reach swept(const Reach& subject, const glm::dvec3& pivot, int turns) {
  return [&subject, pivot, turns](const std::vector<glm::dvec3>& directions) {
    std::vector<glm::dvec3> turned;
    for (int step = 0; step < turns; ++step) {
      const glm::dmat3 turn = turn_about_y(step, turns);
      for (const glm::dvec3& direction : directions) turned.push_back(turn * direction);
    }
    const std::vector<double> each = subject(turned);
    std::vector<double> reach(directions.size(), -std::numeric_limits<double>::infinity());
    for (size_t i = 0; i < each.size(); ++i) {
      const size_t own = i % directions.size();
      reach[own] = std::max(reach[own], each[i] + glm::dot(directions[own] - turned[i], pivot));
    }
    return reach;
  };
}

}  // namespace

Camera viewed_from(Camera camera, const glm::dvec2& view, double time) {
  if (camera.animate.contains("position")) {
    const Camera then = camera_at(camera, time);
    camera.position = then.position;
    camera.target = then.target;
  }
  for (const char* key : {"position", "up", "view"}) camera.animate.erase(key);
  if (!camera.model_camera.empty()) camera.parent = camera.model_camera = "";
  Camera moved = camera;
  moved.view = view;
  moved.extrinsics.reset();
  if (camera.position) {
    const glm::dvec3 target = camera.target.value_or(glm::dvec3(0));
    moved.position = target + glm::distance(*camera.position, target) * toward_camera(view);
    moved.up = up_for_view(camera.up, view);
  }
  return moved;
}

Reach turned_back(Reach subject, const glm::dvec3& pivot, int frame, int frame_count) {
  const glm::dmat3 turn = turn_about_y(frame % frame_count, frame_count);
  return [unturned = std::move(subject), pivot, turn](const std::vector<glm::dvec3>& directions) {
    std::vector<glm::dvec3> turned = directions;
    for (glm::dvec3& direction : turned) direction = turn * direction;
    std::vector<double> reach = unturned(turned);
    for (size_t i = 0; i < reach.size(); ++i) reach[i] += glm::dot(directions[i] - turned[i], pivot);
    return reach;
  };
}

Turntable::Turntable(Renderer& renderer, const Scene& scene, const Predicate& filter, int frame_count)
    : frame_count_(std::max(frame_count, 1)) {
  ThreadPool& threads = renderer.state().runner.threads();
  const PreparedScene prepared(scene, filter, threads);
  start_ = prepared.camera();
  pivot_ = start_.target.value_or(glm::dvec3(0));
  const Camera& own = prepared.scene().camera;
  if (own.position && !own.extrinsics) return;

  const Reach subject = subject_of(prepared, own, threads);
  const DoubleBox bounds = bounds_of(subject);
  if (!own.target && !bounds.empty()) pivot_ = bounds.center();
  if (!frames_itself(own)) return;

  const glm::ivec2 size = prepared.framing_size();
  const Reach all_turns = swept(subject, pivot_, std::min(frame_count_, kMostFramedTurns));
  if (!shows_whole(view_of(start_, size), size, all_turns))
    start_ = framed(prepared.unframed_camera(), size, all_turns);
}

Camera Turntable::camera(int frame) const {
  Camera camera = start_;
  if (frame % frame_count_ == 0) return camera;
  const glm::dmat3 turn = turn_about_y(frame % frame_count_, frame_count_);
  if (camera.extrinsics) {
    // Turning the camera is turning the world the other way.
    const glm::dmat3 back = glm::transpose(turn);
    glm::dmat4 turned_world(back);
    turned_world[3] = glm::dvec4(pivot_ - back * pivot_, 1);
    camera.extrinsics = *camera.extrinsics * turned_world;
    return camera;
  }
  const glm::dvec3 position = camera.position.value_or(pivot_);
  const glm::dvec3 target = camera.target.value_or(glm::dvec3(0));
  camera.up = turn * -camera_axes(target - position, camera.up)[1];
  camera.position = pivot_ + turn * (position - pivot_);
  camera.target = pivot_ + turn * (target - pivot_);
  return camera;
}

}  // namespace tessera
