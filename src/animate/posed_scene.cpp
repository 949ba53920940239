#include "animate/posed_scene.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "animate/apply_tracks.hpp"
#include "model/clips.hpp"
#include "model/names.hpp"
#include "model/rules.hpp"
#include "model/walk.hpp"

namespace tessera {
namespace {

template <typename Thing>
void play_tracks(Thing& thing, double time) {
  for (const auto& [name, track] : std::exchange(thing.animate, {})) apply_track(name, track, time, thing);
}

/// Calls `visit(thing, pointer)` with the cameras that are looked through, and with the lights.
template <typename MaybeConstScene, typename Visit>
void walk_cameras_and_lights(MaybeConstScene& scene, const Visit& visit) {
  visit(scene.camera, "/camera");
  for (size_t i = 0; i < scene.screens.size(); ++i) {
    if (scene.screens[i].camera) visit(*scene.screens[i].camera, "/screens/" + std::to_string(i) + "/camera");
  }
  for (size_t i = 0; scene.lights && i < scene.lights->size(); ++i) {
    visit((*scene.lights)[i], "/lights/" + std::to_string(i));
  }
}

void pose_cameras_and_lights(Scene& scene, double time) {
  walk_cameras_and_lights(scene, [time](auto& thing, const std::string& pointer) {
    try {
      play_tracks(thing, time);
    } catch (const Error& error) {
      throw Error({.pointer = pointer + "/animate"}, error.diagnostic().message);
    }
  });
}

void pose_objects_and_sprites(Scene& scene, double time) {
  size_t index = 0;
  walk_scene(scene, [&]<typename Item>(Item& item) {
    constexpr bool kIsObject = std::is_same_v<Item, Object>;
    try {
      if (!item.animate.empty()) play_tracks(item, time);
    } catch (const Error& error) {
      const std::string name = item.name.empty() ? generated_names(scene)[index] : item.name;
      throw Error((kIsObject ? "object " : "sprite ") + quoted(name) + ": " + error.diagnostic().message);
    }
    ++index;
  });
}

void update_objects(std::vector<Object>& objects, double time) {
  for (Object& object : objects) {
    if (object.update) object.update(object, time);
    update_objects(object.children, time);
  }
}

}  // namespace

bool moves(const Scene& scene) {
  if (!scene.time) return false;
  if (!is_usable(*scene.time)) throw Error({.pointer = "/time"}, "it must be finite, and no larger than 1e30");
  bool found = false;
  walk_cameras_and_lights(scene, [&](const auto& thing, const std::string&) { found |= !thing.animate.empty(); });
  walk_scene(scene, [&]<typename Item>(const Item& item) {
    found |= !item.animate.empty();
    if constexpr (std::is_same_v<Item, Object>) found |= asks_for_clip(item);
  });
  return found;
}

Camera camera_at(Camera camera, double time) {
  play_tracks(camera, time);
  return camera;
}

std::unique_ptr<Scene> posed_scene(const Scene& scene) {
  auto posed = std::make_unique<Scene>(scene);
  if (!scene.time) return posed;
  pose_cameras_and_lights(*posed, *scene.time);
  pose_objects_and_sprites(*posed, *scene.time);
  return posed;
}

void update_scene(Scene& scene, double time) {
  scene.time = time;
  update_objects(scene.objects, time);
  for (Screen& screen : scene.screens) update_objects(screen.objects, time);
}

}  // namespace tessera
