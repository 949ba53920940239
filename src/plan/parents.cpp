#include "plan/parents.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "model/rules.hpp"
#include "plan/view.hpp"

namespace tessera {

bool has_light_with_parent(const Scene& scene) {
  return scene.lights && std::ranges::any_of(*scene.lights, [](const Light& light) {
           return !light.parent.empty() || light.type == LightType::model;
         });
}

uint32_t Parents::id_of(const std::string& name, const std::string& pointer) {
  if (ids_.empty()) {
    for (uint32_t id = 1; id < tree_.id_end(); ++id) {
      if (tree_[id].object != nullptr) ids_.emplace(names_.of(id), id);
    }
  }
  if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
  std::vector<std::string_view> known;
  known.reserve(ids_.size());
  for (const auto& entry : ids_) known.push_back(entry.first);
  throw Error({.pointer = pointer}, "no object is named " + quoted(name) + did_you_mean(name, known));
}

Camera Parents::in_world(Camera camera, const std::string& pointer) {
  if (camera.parent.empty()) return camera;
  const std::string name = std::exchange(camera.parent, {});
  const Pose& parent = pose_of(name, pointer);
  if (parent.camera_followers > 0) {
    throw Error({.pointer = pointer + "/parent"},
                "this forms a cycle: " + quoted(name) + " follows the camera, so the camera cannot follow it");
  }
  if (camera.extrinsics) {
    // A parent may scale, which extrinsics cannot.
    const View view = view_of(camera, {1, 1});
    camera.position = view.eye;
    camera.target = view.to_world({0, 0, 1});
    camera.up = -view.world_from_view[1];
    camera.extrinsics.reset();
  }
  const Affine& world_from_parent = parent.world_from_object;
  if (camera.position) camera.target = camera.target.value_or(glm::dvec3(0));
  if (camera.position) camera.position = transform_point(world_from_parent, *camera.position);
  if (camera.target) camera.target = transform_point(world_from_parent, *camera.target);
  camera.up = transform_vector(world_from_parent, camera.up);
  if (const char* problem = problem_with(camera)) {
    throw Error({.pointer = pointer}, "under its parent " + quoted(name) + ", " + problem);
  }
  return camera;
}

Light Parents::in_world(Light light, const glm::dvec3& eye, const std::string& pointer) {
  if (light.parent.empty()) return light;
  const std::string name = std::exchange(light.parent, {});
  const Pose& parent = pose_of(name, pointer);
  light.position = transform_point(parent.world_from_object, light.position) + eye * (1.0 * parent.camera_followers);
  // A parent that is scaled to nothing has no direction to give.
  const glm::dvec3 direction = transform_vector(parent.world_from_object, light.direction);
  if (direction != glm::dvec3(0)) light.direction = direction;
  if (const char* problem = problem_with(light)) {
    throw Error({.pointer = pointer}, "under its parent " + quoted(name) + ", " + problem);
  }
  return light;
}

}  // namespace tessera
