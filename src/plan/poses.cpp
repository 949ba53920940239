#include "plan/poses.hpp"

#include <vector>

#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "model/rules.hpp"

namespace tessera {
namespace {

constexpr const char* kUnusableTransform = "its transform must be finite, and no larger than 1e30";

portable::SinCos turn_of(double degrees) {
  return degrees == 0 ? portable::SinCos{0, 1} : portable::sin_cos_degrees(degrees);
}

/// A billboard keeps its place and its size. Its own rotation and its parent's are dropped.
Affine facing_z(const Object& object, const Affine& world_from_parent, const Affine& parent_from_object) {
  const Affine unturned =
      object.matrix ? parent_from_object : scale_turn_move(object.scale, glm::dvec3(0), parent_from_object[3]);
  const Affine placed = compose(world_from_parent, unturned);
  const glm::dvec3 size(glm::length(placed[0]), glm::length(placed[1]), glm::length(placed[2]));
  return scale_turn_move(object.matrix ? size : size * glm::sign(object.scale), glm::dvec3(0), placed[3]);
}

bool stands_on_something(const Entry& entry) { return entry.object != nullptr && !entry.object->on.empty(); }

}  // namespace

Affine scale_turn_move(const glm::dvec3& scale, const glm::dvec3& rotation, const glm::dvec3& position) {
  if (rotation == glm::dvec3(0)) return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, position};
  const auto [sx, cx] = turn_of(rotation.x);
  const auto [sy, cy] = turn_of(rotation.y);
  const auto [sz, cz] = turn_of(rotation.z);
  return {glm::dvec3(cz * cy, sz * cy, -sy) * scale.x,
          glm::dvec3(cz * sy * sx - sz * cx, sz * sy * sx + cz * cx, cy * sx) * scale.y,
          glm::dvec3(cz * sy * cx + sz * sx, sz * sy * cx - cz * sx, cy * cx) * scale.z, position};
}

Affine pixels_from_quad(const glm::dvec4& rect) {
  return {{rect.z, 0, 0}, {0, -rect.w, 0}, {0, 0, -1}, {rect.x + rect.z / 2, rect.y + rect.w / 2, 1}};
}

PoseFinder::PoseFinder(const SceneTree& tree) : tree_(tree), names_(tree) {
  if (tree.terrains().empty()) return;
  uint32_t standing = 1;
  while (standing < tree.id_end() && !stands_on_something(tree[standing])) ++standing;
  if (standing == tree.id_end()) return;

  for (const uint32_t id : tree.terrains()) terrains_.try_emplace(names_.of(id), Terrain{.id = id});
  for (auto& [name, terrain] : terrains_) place(terrain, 1);
}

void PoseFinder::place(Terrain& terrain, int depth) {
  if (terrain.surface) return;
  if (terrain.being_placed) throw tree_.error_in(terrain.id, "through \"on\", its place depends on itself");
  if (depth > kMaxObjectDepth) throw tree_.error_in(terrain.id, "too many terrains stand one on another");
  terrain.being_placed = true;
  for (uint32_t id = terrain.id; id != 0; id = tree_[id].parent) {
    const auto beneath = terrains_.find(tree_[id].object->on);
    if (beneath != terrains_.end()) place(beneath->second, depth + 1);
  }
  terrain.surface.emplace(*tree_[terrain.id].object->mesh, of(terrain.id).world_from_object);
}

Error PoseFinder::unknown_terrain(uint32_t id) const {
  const std::string& wanted = tree_[id].object->on;
  std::vector<std::string_view> known;
  known.reserve(terrains_.size());
  for (const auto& [name, terrain] : terrains_) known.push_back(name);
  return tree_.error_in(id,
                        "it is on " + quoted(wanted) + ", but no terrain has that name" + did_you_mean(wanted, known));
}

Affine PoseFinder::parent_from(const Object& object, const Pose& parent, uint32_t id) const {
  if (object.matrix && !is_affine(*object.matrix)) throw tree_.error_in(id, "its matrix's last row must be 0 0 0 1");
  if (!object.matrix && !is_usable(object.rotation)) throw tree_.error_in(id, kUnusableTransform);
  Affine parent_from_object =
      object.matrix ? Affine(*object.matrix) : scale_turn_move(object.scale, object.rotation, object.position);
  if (object.on.empty()) return parent_from_object;

  const auto terrain = terrains_.find(object.on);
  if (terrain == terrains_.end()) throw unknown_terrain(id);
  glm::dvec3& position = parent_from_object[3];
  const glm::dvec3 foot = transform_point(parent.world_from_object, {position.x, 0, position.z});
  position.y += terrain->second.surface->meet(foot, parent.world_from_object[1]);
  return parent_from_object;
}

Pose PoseFinder::below(const Pose& parent, uint32_t id) const {
  const Entry& entry = tree_[id];
  if (entry.sprite != nullptr) {
    if (!is_usable(entry.sprite->rect)) throw tree_.error_in(id, "its rect must be finite");
    return {.world_from_object = pixels_from_quad(entry.sprite->rect), .visible = entry.sprite->visible};
  }
  const Object& object = *entry.object;
  Pose pose{.world_from_object = parent_from(object, parent, id),
            .camera_followers = static_cast<uint16_t>(parent.camera_followers + (object.follow_camera ? 1 : 0)),
            .visible = parent.visible && object.visible,
            .billboard = parent.billboard};
  if (object.billboard != Billboard::none) {
    pose.world_from_object = facing_z(object, parent.world_from_object, pose.world_from_object);
    pose.billboard = id;
  } else if (entry.parent != 0) {
    pose.world_from_object = compose(parent.world_from_object, pose.world_from_object);
  }
  if (!is_usable(pose.world_from_object) ||
      (object.mesh && !is_usable(transform_vector(pose.world_from_object, object.mesh->origin)))) {
    throw tree_.error_in(id, kUnusableTransform);
  }
  return pose;
}

Pose PoseFinder::of(uint32_t id) const { return id == 0 ? Pose{} : below(of(tree_[id].parent), id); }

}  // namespace tessera
