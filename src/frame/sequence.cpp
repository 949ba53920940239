#include "frame/sequence.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <type_traits>
#include <utility>

#include "animate/posed_scene.hpp"
#include "assets/material_maps.hpp"
#include "frame/camera_textures.hpp"
#include "frame/renderer_state.hpp"
#include "model/walk.hpp"
#include "plan/framing.hpp"

namespace tessera {
namespace {

/// Every shard looks at this many frames, so a longer film is sampled evenly.
constexpr int kMostFramedMoments = 1024;

bool moves_by_itself(const Camera& camera) {
  const auto has_track = [&](const char* key) { return camera.animate.contains(key); };
  return !camera.parent.empty() || std::ranges::any_of(std::array{"position", "target", "up", "view"}, has_track);
}

template <typename MaybeConstScene>
auto& camera_of(MaybeConstScene& scene, const Viewer& viewer) {
  if (viewer.feed) return scene.cameras.at(viewer.feed->camera);
  return viewer.screen == 0 ? scene.camera : *scene.screens[viewer.screen - 1].camera;
}

/// Only tracks of the lens are left to play.
void place_camera(Camera& camera, Camera placed) {
  placed.animate = moves_by_itself(camera) ? Tracks() : std::move(camera.animate);
  camera = std::move(placed);
}

/// By camera, the narrowest of its textures. Those of hidden things count, since they may show in another frame.
std::map<std::string, CameraFeed> narrowest_feeds(const Scene& scene) {
  std::map<std::string, CameraFeed> feeds;
  const auto note = [&](const Texture& texture) {
    if (!texture || !texture.image->feed) return;
    const CameraFeed& feed = *texture.image->feed;
    CameraFeed& known = feeds.try_emplace(feed.camera, feed).first->second;
    if (is_narrower({feed.width, feed.height}, {known.width, known.height})) known = feed;
  };
  walk_scene(scene, [&]<typename Item>(const Item& item) {
    if constexpr (std::is_same_v<Item, Sprite>) {
      note(item.texture);
    } else {
      if (item.material) for_each_map(*item.material, note);
      for (const auto& [name, material] : item.parts) {
        if (material) for_each_map(*material, note);
      }
      if (!item.override) return;
      Material overridden;
      item.override(overridden);
      for_each_map(overridden, note);
    }
  });
  return feeds;
}

/// One for each camera that is looked through.
std::vector<Viewer> viewers_of(const Scene& scene) {
  std::vector<Viewer> viewers(1);
  for (size_t i = 0; i < scene.screens.size(); ++i) {
    if (scene.screens[i].camera) viewers.push_back({.screen = i + 1});
  }
  if (scene.cameras.empty()) return viewers;
  for (const auto& [name, feed] : narrowest_feeds(scene)) {
    if (scene.cameras.contains(name)) viewers.push_back({.feed = feed});
  }
  return viewers;
}

/// What one camera has to show in all of the frames.
class MovingSubject {
 public:
  MovingSubject(const Scene& scene, const Predicate& filter, const FramePlan& plan, const Viewer& viewer,
                ThreadPool& threads)
      : scene_(scene), filter_(filter), plan_(plan), viewer_(viewer), threads_(threads) {}

  bool may_move() const {
    const std::shared_ptr<const Moment> first = moment(0);
    return moves(first->scene) || first->prepared.has_vertex_shaders();
  }

  /// Absent if it is empty throughout.
  std::optional<int> first_showing() const {
    for (const int frame : frames()) {
      if (moment(frame)->shows) return frame;
    }
    return std::nullopt;
  }

  /// If the subject is hidden in `frame`, that frame's camera, framing the subject as it is in the frame `showing`.
  std::optional<Camera> camera_while_hidden(int frame, int showing) const {
    const std::shared_ptr<const Moment> now = moment(frame);
    const Camera unframed = now->prepared.unframed_camera(viewer_.screen);
    if (now->shows || !frames_itself(unframed)) return std::nullopt;
    return framed(unframed, now->prepared.framing_size(viewer_.screen), moment(showing)->subject);
  }

  /// From now on, frames are turned back about `pivot` as far as the turntable has gone.
  void turn_about(const glm::dvec3& pivot) { pivot_ = pivot; }

  glm::dvec3 center() const {
    DoubleBox all;
    for (const int frame : frames()) all.add(bounds_of(moment(frame)->subject));
    return all.empty() ? glm::dvec3(0) : all.center();
  }

  /// Framing depends on the reach in a few directions that are known beforehand. So one pass over the frames finds
  /// the moments that reach farthest in those, and they stand for all.
  Camera camera() const {
    const std::shared_ptr<const Moment> first = moment(0);
    const Camera unframed = first->prepared.unframed_camera(viewer_.screen);
    const glm::ivec2 size = first->prepared.framing_size(viewer_.screen);
    Camera start = framed(unframed, size, first->subject);
    const std::vector<glm::dvec3> directions = framing_directions(unframed, size);
    std::vector<double> farthest(directions.size(), -std::numeric_limits<double>::infinity());
    std::vector<std::shared_ptr<const Moment>> extremes(directions.size(), first);
    bool start_will_do = first->shows;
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
    bool shows = false;
  };

  std::vector<int> frames() const {
    std::vector<int> chosen(std::min(plan_.count, kMostFramedMoments));
    for (size_t i = 1; i < chosen.size(); ++i)
      chosen[i] = static_cast<int>(i * (plan_.count - 1) / (chosen.size() - 1));
    return chosen;
  }

  std::shared_ptr<Moment> prepared_at(int frame) const {
    Scene then = viewer_.feed ? scene_of_feed(scene_, *viewer_.feed) : scene_;
    then.time = plan_.time_of(scene_, frame);
    // Terms that match nothing are an error in a picture, but here the subject may show in other frames.
    then.camera.frame = {};
    for (Screen& screen : then.screens) {
      if (screen.camera) screen.camera->frame = {};
    }
    try {
      return std::make_shared<Moment>(std::move(then), filter_, threads_);
    } catch (const Error& error) {
      if (viewer_.feed) throw error_of_feed(error, *viewer_.feed);
      throw;
    }
  }

  std::shared_ptr<const Moment> moment(int frame) const {
    const std::shared_ptr<Moment> now = prepared_at(frame);
    const Camera& own = *now->prepared.tree().screens()[viewer_.screen].camera;
    std::vector<uint32_t> parts = framed_parts(now->prepared, own, camera_of(scene_, viewer_).frame);
    now->shows = !parts.empty();
    now->subject = reach_without_strays(now->prepared, std::move(parts), threads_);
    if (pivot_) now->subject = turned_back(std::move(now->subject), *pivot_, frame, *plan_.frames_a_turn);
    return now;
  }

  const Scene& scene_;
  const Predicate& filter_;
  const FramePlan& plan_;
  const Viewer& viewer_;
  ThreadPool& threads_;
  std::optional<glm::dvec3> pivot_;
};

}  // namespace

Sequence::Sequence(Renderer& renderer, const Scene& scene, const Predicate& filter, const FramePlan& plan)
    : plan_(plan) {
  ThreadPool& threads = renderer.state().runner.threads();
  if (plan.fps && plan.count > 1) {
    for (const Viewer& viewer : viewers_of(scene)) add_framing(scene, viewer, filter, threads);
  }
  if (!plan.frames_a_turn || turntable_ || (plan.fps && moves_by_itself(scene.camera))) return;
  Scene first = scene;
  set_time_and_framings(first, 0, filter, threads);
  turntable_.emplace(renderer, first, filter, *plan.frames_a_turn);
}

void Sequence::add_framing(const Scene& scene, const Viewer& viewer, const Predicate& filter, ThreadPool& threads) {
  const Camera& own = camera_of(scene, viewer);
  if (!frames_itself(own) || (moves_by_itself(own) && !own.frame)) return;
  MovingSubject subject(scene, filter, plan_, viewer, threads);
  const std::optional<int> showing = subject.may_move() ? subject.first_showing() : std::nullopt;
  if (!showing) return;
  if (moves_by_itself(own)) {
    framings_.push_back({viewer, *showing});
  } else if (&own == &scene.camera && plan_.frames_a_turn) {
    const glm::dvec3 pivot = own.target ? *own.target : subject.center();
    subject.turn_about(pivot);
    turntable_.emplace(subject.camera(), pivot, *plan_.frames_a_turn);
  } else {
    framings_.push_back({viewer, *showing, subject.camera()});
  }
}

void Sequence::set_time_and_framings(Scene& scene, int frame, const Predicate& filter, ThreadPool& threads) const {
  for (const auto& [viewer, showing, held] : framings_) {
    const std::optional<Camera> placed =
        held ? held : MovingSubject(scene, filter, plan_, viewer, threads).camera_while_hidden(frame, showing);
    if (placed) place_camera(camera_of(scene, viewer), *placed);
  }
  scene.time = plan_.time_of(scene, frame);
}

void Sequence::advance(Scene& scene, int frame, Renderer& renderer, const Predicate& filter) const {
  set_time_and_framings(scene, frame, filter, renderer.state().runner.threads());
  if (!plan_.frames_a_turn) return;
  place_camera(scene.camera, turntable_ ? turntable_->camera(frame)
                                        : Turntable(renderer, scene, filter, *plan_.frames_a_turn).camera(frame));
}

}  // namespace tessera
