#include "animate/clip_player.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <type_traits>
#include <utility>

#include "animate/clip_pose.hpp"
#include "animate/deformer.hpp"
#include "base/text.hpp"
#include "model/clips.hpp"
#include "model/looping.hpp"
#include "model/names.hpp"
#include "model/rules.hpp"
#include "model/walk.hpp"

namespace tessera {
namespace {

/// The different poses and meshes that a scene's objects ask for, in the order of first asking.
class Cast {
 public:
  struct Moment {
    const Rig* rig;
    const Clip* clip;
    double time;
    RigPose pose;
  };
  struct Figure {
    std::shared_ptr<const Mesh> rest;
    size_t moment;
  };

  /// Returns the object's figure. Throws Error, with no place unless the fault is in the model's file.
  size_t add(const Object& object, double scene_time) {
    const Playback& playback = *object.clip;
    const Clip& clip = chosen_clip(*object.mesh, playback);
    if (clip.fault) throw Error(clip.fault->place, clip.fault->message);
    if (!is_usable(playback.speed) || !is_usable(playback.offset)) {
      throw Error("its clip's speed and offset must be finite, and no larger than 1e30");
    }
    const double played = playback.offset + playback.speed * scene_time;
    const double time = playback.loop ? looped(played, 0, clip.duration) : std::clamp(played, -1e30, clip.duration);

    const auto [moment, is_new_moment] = moment_numbers_.try_emplace({&clip, time}, moments.size());
    if (is_new_moment) moments.push_back({object.mesh->rigging->rig.get(), &clip, time, {}});
    const auto [figure, is_new] = figure_numbers_.try_emplace({object.mesh.get(), moment->second}, figures.size());
    if (!is_new) return figure->second;
    figures.push_back({object.mesh, moment->second});
    // A node's matrix, and a piece's, weigh about as much as three primitives.
    const Rigging& rigging = *object.mesh->rigging;
    size_ += object.mesh->packet_corners.size() * kPacketSize / 3 + 3 * rigging.pieces.size() +
             (is_new_moment ? 3 * rigging.rig->nodes.size() : 0);
    if (size_ > kMaxPosedPrimitives) {
      throw Error("the scene's different poses come to more than the limit of " + std::to_string(kMaxPosedPrimitives) +
                  " triangles; objects with the same clip, speed and offset share one");
    }
    return figure->second;
  }

  std::vector<Moment> moments;
  std::vector<Figure> figures;

 private:
  std::map<std::pair<const Clip*, double>, size_t> moment_numbers_;
  std::map<std::pair<const Mesh*, size_t>, size_t> figure_numbers_;
  size_t size_ = 0;
};

}  // namespace

PosedMeshes play_clips(Scene& scene, PosedMeshes room, const Kernels& kernels, ThreadPool& threads) {
  assert(scene.time);
  Cast cast;
  std::vector<std::pair<Object*, size_t>> players;
  size_t index = 0;
  walk_scene(scene, [&]<typename Item>(Item& item) {
    if constexpr (std::is_same_v<Item, Object>) {
      try {
        if (asks_for_clip(item)) players.emplace_back(&item, cast.add(item, *scene.time));
      } catch (const Error& error) {
        if (!error.diagnostic().place.file.empty()) throw;
        const std::string name = item.name.empty() ? generated_names(scene)[index] : item.name;
        throw Error("object " + quoted(name) + ": " + error.diagnostic().message);
      }
    }
    ++index;
  });

  threads.for_each(cast.moments.size(), [&](size_t i, int /*worker*/) {
    Cast::Moment& moment = cast.moments[i];
    moment.pose = pose_at(*moment.rig, *moment.clip, moment.time);
  });
  PosedMeshes meshes = std::move(room);
  meshes.resize(cast.figures.size());
  std::vector<std::optional<Deformer>> deformers(threads.size());
  threads.for_each(meshes.size(), [&](size_t i, int worker) {
    if (!deformers[worker]) deformers[worker].emplace(kernels, threads);
    const Cast::Figure& figure = cast.figures[i];
    meshes[i] = deformers[worker]->deform(*figure.rest, cast.moments[figure.moment].pose, std::move(meshes[i]));
  });
  for (const auto& [object, figure] : players) {
    object->mesh = meshes[figure];
    object->clip.reset();
  }
  return meshes;
}

PosedMeshes recycled(PosedMeshes meshes) {
  std::erase_if(meshes, [](const std::shared_ptr<Mesh>& mesh) { return mesh.use_count() != 1; });
  for (const std::shared_ptr<Mesh>& mesh : meshes) make_room_of(*mesh);
  return meshes;
}

}  // namespace tessera
