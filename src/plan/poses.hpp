// Where each object is, and what else it takes from its parent.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "plan/affine.hpp"
#include "plan/scene_tree.hpp"
#include "plan/terrain_surface.hpp"

namespace tessera {

struct Pose {
  /// Before the camera's position is added. A sprite's takes a quad to pixels, at depth 1.
  Affine world_from_object{1};
  /// How many of the object and its ancestors follow the camera.
  uint16_t camera_followers = 0;
  bool visible = true;
};

/// Finds poses. Once it is made, any number of threads may use it. Its functions throw Error.
class PoseFinder {
 public:
  explicit PoseFinder(const SceneTree& tree);

  Pose below(const Pose& parent, uint32_t id) const;
  /// The same, working down from the top of the tree.
  Pose of(uint32_t id) const;

 private:
  struct Terrain {
    uint32_t id = 0;
    bool being_placed = false;
    std::optional<TerrainSurface> surface;
  };

  void place(Terrain& terrain, int depth);
  Affine parent_from(const Object& object, const Pose& parent, uint32_t id) const;
  Error unknown_terrain(uint32_t id) const;

  const SceneTree& tree_;
  Names names_;
  /// Empty unless some object stands on one.
  std::map<std::string_view, Terrain> terrains_;
};

}  // namespace tessera
