#include "frame/sequence.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <set>
#include <utility>

#include "animate/posed_scene.hpp"
#include "frame/renderer_state.hpp"
#include "plan/framing.hpp"

namespace tessera {
namespace {

/// Every shard looks at this many frames, so a longer film is sampled evenly.
constexpr int kMostFramedMoments = 1024;

bool moves_by_itself(const Camera& camera) {
  const auto has_track = [&](const char* key) { return camera.animate.contains(key); };
  return !camera.parent.empty() || std::ranges::any_of(std::array{"position", "target", "up", "view"}, has_track);
}

/// Screens count from the top level. Null for one that has no camera of its own.
const Camera* own_camera(const Scene& scene, size_t screen) {
  if (screen == 0) return &scene.camera;
  const std::optional<Camera>& camera = scene.screens[screen - 1].camera;
  return camera ? &*camera : nullptr;
}

Scene scene_at(Scene scene, std::optional<double> time) {
  scene.time = time;
  return scene;
}

/// What one screen's camera has to show in all of the frames.
class MovingSubject {
 public:
  MovingSubject(const Scene& scene, const Predicate& filter, const FramePlan& plan, size_t screen, ThreadPool& threads)
      : scene_(scene), filter_(filter), plan_(plan), screen_(screen), threads_(threads) {}

  /// From now on, frames are turned back about `pivot` as far as the turntable has gone.
  void turn_about(const glm::dvec3& pivot) { pivot_ = pivot; }

  DoubleBox bounds() const {
    DoubleBox all;
    for (const int frame : frames()) all.add(bounds_of(moment(frame)->subject));
    return all;
  }

  /// Framing depends on the reach in a few directions that are known beforehand. So one pass over the frames finds
  /// the moments that reach farthest in those, and they stand for all.
  Camera camera() const {
    const std::shared_ptr<const Moment> first = moment(0);
    const Camera unframed = first->prepared.unframed_camera(screen_);
    Camera start = first->prepared.camera(screen_);
    const glm::ivec2 size = first->prepared.picture_size();
    const std::vector<glm::dvec3> directions = framing_directions(unframed, size);
    std::vector<double> farthest(directions.size(), -std::numeric_limits<double>::infinity());
    std::vector<std::shared_ptr<const Moment>> extremes(directions.size(), first);
    bool start_will_do = !bounds_of(first->subject).empty();
    for (const int frame : frames()) {
      const std::shared_ptr<const Moment> now = frame == 0 ? first : moment(frame);
      start_will_do = start_will_do && shows_whole(view_of(start, size), size, now->subject);
      const std::vector<double> reach = now->subject(directions);
      for (size_t i = 0; i < reach.size(); ++i) {
        if (reach[i] <= farthest[i]) continue;
        farthest[i] = reach[i];
        extremes[i] = now;
      }
    }
    if (start_will_do) return start;
    return framed(unframed, size, [distinct = std::set(extremes.begin(), extremes.end())](const auto& wanted) {
      std::vector<double> most(wanted.size(), -std::numeric_limits<double>::infinity());
      for (const auto& extreme : distinct) {
        std::ranges::transform(most, extreme->subject(wanted), most.begin(), std::ranges::max);
      }
      return most;
    });
  }

 private:
  struct Moment {
    Moment(Scene then, const Predicate& filter, ThreadPool& threads)
        : scene(std::move(then)), prepared(scene, filter, threads) {}

    Scene scene;
    PreparedScene prepared;
    Reach subject;
  };

  std::vector<int> frames() const {
    std::vector<int> chosen(std::min(plan_.count, kMostFramedMoments));
    for (size_t i = 1; i < chosen.size(); ++i)
      chosen[i] = static_cast<int>(i * (plan_.count - 1) / (chosen.size() - 1));
    return chosen;
  }

  std::shared_ptr<const Moment> moment(int frame) const {
    const auto now = std::make_shared<Moment>(scene_at(scene_, plan_.time_of(scene_, frame)), filter_, threads_);
    now->subject = subject_of(now->prepared, *own_camera(now->prepared.scene(), screen_), threads_);
    if (pivot_) now->subject = turned_back(std::move(now->subject), *pivot_, frame, *plan_.frames_a_turn);
    return now;
  }

  const Scene& scene_;
  const Predicate& filter_;
  const FramePlan& plan_;
  size_t screen_;
  ThreadPool& threads_;
  std::optional<glm::dvec3> pivot_;
};

}  // namespace

Sequence::Sequence(Renderer& renderer, const Scene& scene, const Predicate& filter, const FramePlan& plan)
    : plan_(plan) {
  const Scene first = scene_at(scene, plan.time_of(scene, 0));
  if (plan.fps && plan.count > 1 && moves(first)) held_.resize(1 + scene.screens.size());
  for (size_t screen = 0; screen < held_.size(); ++screen) {
    const Camera* const own = own_camera(scene, screen);
    if (own == nullptr || !frames_itself(*own) || moves_by_itself(*own)) continue;
    MovingSubject subject(scene, filter, plan, screen, renderer.state().runner.threads());
    const bool turns = screen == 0 && plan.frames_a_turn;
    if (turns) {
      const DoubleBox bounds = own->target ? DoubleBox() : subject.bounds();
      const glm::dvec3 pivot = bounds.empty() ? own->target.value_or(glm::dvec3(0)) : bounds.center();
      subject.turn_about(pivot);
      turntable_.emplace(subject.camera(), pivot, *plan.frames_a_turn);
    } else {
      held_[screen] = subject.camera();
    }
  }
  if (plan.frames_a_turn && !turntable_ && !(plan.fps && moves_by_itself(scene.camera))) {
    turntable_.emplace(renderer, first, filter, *plan.frames_a_turn);
  }
}

void Sequence::advance(Scene& scene, int frame, Renderer& renderer, const Predicate& filter) const {
  scene.time = plan_.time_of(scene, frame);
  // Only tracks of the lens are left to play.
  const auto place = [](Camera& camera, Camera placed) {
    placed.animate = moves_by_itself(camera) ? Tracks() : std::move(camera.animate);
    camera = std::move(placed);
  };
  for (size_t screen = 0; screen < held_.size(); ++screen) {
    if (held_[screen]) place(screen == 0 ? scene.camera : *scene.screens[screen - 1].camera, *held_[screen]);
  }
  if (!plan_.frames_a_turn) return;
  place(scene.camera, turntable_ ? turntable_->camera(frame)
                                 : Turntable(renderer, scene, filter, *plan_.frames_a_turn).camera(frame));
}

}  // namespace tessera
