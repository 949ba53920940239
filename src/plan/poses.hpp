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
  /// The id of the nearest billboard among the object and its ancestors, or 0. Here it has not turned: it faces +Z.
  uint32_t billboard = 0;
};

/// Scales, turns about the fixed X, Y and Z axes in that order, and moves.
Affine scale_turn_move(const glm::dvec3& scale, const glm::dvec3& rotation, const glm::dvec3& position);
/// `rect` is x, y, width and height.
Affine pixels_from_quad(const glm::dvec4& rect);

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
