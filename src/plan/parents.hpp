// Lights and cameras whose poses are given in an object's space.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "plan/poses.hpp"

namespace tessera {

/// A light of the type `model` counts: its parents are the models.
bool has_light_with_parent(const Scene& scene);

/// Finds parents by name. Its functions throw Error.
class Parents {
 public:
  /// `poses` go by id. Both must outlast it.
  Parents(const SceneTree& tree, std::span<const Pose> poses) : tree_(tree), poses_(poses), names_(tree) {}

  /// The same camera with its pose in the world, and no parent. `pointer` is for messages.
  Camera in_world(Camera camera, const std::string& pointer);
  /// The same for a light. A parent may follow the camera, which is at `eye`.
  Light in_world(Light light, const glm::dvec3& eye, const std::string& pointer);
  /// Of the object of this name. `pointer` is that of the name, for messages.
  uint32_t id_of(const std::string& name, const std::string& pointer);

 private:
  const Pose& pose_of(const std::string& name, const std::string& pointer) {
    return poses_[id_of(name, pointer + "/parent")];
  }

  const SceneTree& tree_;
  std::span<const Pose> poses_;
  Names names_;
  std::map<std::string_view, uint32_t> ids_;  ///< Filled when the first parent is looked for.
};

}  // namespace tessera
