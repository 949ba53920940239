// The cameras and lights that models' files hold, placed in the world.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "plan/poses.hpp"

namespace tessera {

/// Its functions throw Error. `pointer` is for messages.
class ModelFixtures {
 public:
  /// `poses` go by id. Both must outlast it.
  ModelFixtures(const SceneTree& tree, std::span<const Pose> poses);

  /// `camera` with the pose and the lens of its `model_camera`, and no parent.
  Camera in_world(Camera camera, const std::string& pointer) const;
  /// Adds the lights that one of the type `model` stands for. A model may follow the camera, which is at `eye`.
  void add_lights(const Light& request, const glm::dvec3& eye, const std::string& pointer,
                  std::vector<Light>& lights) const;

 private:
  /// The one of that name, or all if it is empty.
  std::span<const uint32_t> holders(const std::string& name) const;

  const SceneTree& tree_;
  std::span<const Pose> poses_;
  std::vector<uint32_t> ids_;  ///< Of the objects whose models have cameras or lights.
  std::map<std::string, uint32_t> ids_by_name_;
};

}  // namespace tessera
