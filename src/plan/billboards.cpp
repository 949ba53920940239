// Turning billboards, and their children with them, toward a camera.
#include "plan/prepared_scene.hpp"

namespace tessera {
namespace {

/// Takes +Z to `toward`, and keeps +Y as near to the world's as it can.
glm::dmat3 turn_toward(glm::dvec3 toward, Billboard kind) {
  if (kind == Billboard::y) toward.y = 0;
  if (toward == glm::dvec3(0)) return glm::dmat3(1);
  const glm::dmat3 seen = camera_axes(-toward, {0, 1, 0});
  return {seen[0], -seen[1], -seen[2]};
}

/// What a billboard's turn does to the world. A billboard above it moves its pivot.
Affine turn_of_billboard(const PreparedScene& prepared, uint32_t id, const glm::dvec3& eye) {
  const Entry& entry = prepared.tree()[id];
  const Pose& pose = prepared.pose(id);
  const uint32_t outer = entry.parent == 0 ? 0 : prepared.pose(entry.parent).billboard;
  const glm::dvec3& pivot = pose.world_from_object[3];
  const glm::dvec3 moved = outer == 0 ? pivot : transform_point(turn_of_billboard(prepared, outer, eye), pivot);
  const glm::dmat3 turn = turn_toward(eye * (1.0 - pose.camera_followers) - moved, entry.object->billboard);
  return {turn[0], turn[1], turn[2], moved - turn * pivot};
}

}  // namespace

Pose PreparedScene::turned(uint32_t id, const glm::dvec3& eye) const {
  Pose pose = poses_[id];
  pose.world_from_object = compose(turn_of_billboard(*this, pose.billboard, eye), pose.world_from_object);
  return pose;
}

}  // namespace tessera
