#include "plan/scene_tree.hpp"

#include <algorithm>

#include "assets/mesh.hpp"
#include "base/text.hpp"
#include "model/names.hpp"

namespace tessera {
namespace {

/// Objects lie too far apart for the processor to fetch them ahead by itself.
constexpr size_t kWalkLookahead = 32;

/// How many screens, the top level included, lie below the highest one that blocks.
size_t blocked_screen_count(const Scene& scene) {
  size_t count = scene.screens.size();
  while (count > 0 && !(scene.screens[count - 1].visible && scene.screens[count - 1].blocks_draw)) --count;
  return count;
}

}  // namespace

SceneTree::SceneTree(const Scene& scene, std::vector<Entry> room) : scene_(&scene), entries_(std::move(room)) {
  entries_.reserve(scene.objects.size() + 1);
  entries_.assign(1, Entry{});

  const size_t blocked = blocked_screen_count(scene);
  add_screen(scene.objects, scene.sprites, {.camera = &scene.camera, .shown = blocked == 0});
  for (const Screen& screen : scene.screens) {
    add_screen(screen.objects, screen.sprites,
               {.camera = screen.camera ? &*screen.camera : &scene.camera,
                .shown = screen.visible && (screens_.size() >= blocked || screen.override_blocked),
                .viewport = screen.viewport,
                .background = screen.background,
                .shows_scene = screen.show_scene});
  }
}

void SceneTree::add_screen(const std::vector<Object>& objects, const std::vector<Sprite>& sprites, TreeScreen screen) {
  screen.object_parts.begin = part_count_;
  add_objects(objects, 0, 1);
  screen.object_parts.end = screen.sprite_parts.begin = part_count_;
  check_room_for_ids(sprites.size());
  for (const Sprite& sprite : sprites) {
    entries_.push_back({.sprite = &sprite, .first_part = part_count_});
    add_parts((sprite.background ? 1 : 0) + (has_picture(sprite) ? 1 : 0) + (sprite.text ? 1 : 0));
  }
  screen.sprite_parts.end = part_count_;
  screen.end_id = id_end();
  screens_.push_back(screen);
}

void SceneTree::add_objects(const std::vector<Object>& objects, uint32_t parent, int depth) {
  if (depth > kMaxObjectDepth) throw Error("objects are nested more than " + std::to_string(kMaxObjectDepth) + " deep");
  for (size_t i = 0; i < objects.size(); ++i) {
    if (i + kWalkLookahead < objects.size()) {
      __builtin_prefetch(&objects[i + kWalkLookahead].mesh);
      __builtin_prefetch(&objects[i + kWalkLookahead].children);
      __builtin_prefetch(&objects[i + kWalkLookahead].billboard);
    }
    const Object& object = objects[i];
    const uint32_t id = id_end();
    check_room_for_ids(1);
    entries_.push_back({.object = &object, .parent = parent, .first_part = part_count_});
    if (const Mesh* mesh = object.mesh.get()) {
      add_parts(mesh->parts.size() * (object.portal ? 2 : 1));
      if (object.portal) portals_.push_back(id);
      if (mesh->grid) terrains_.push_back(id);
    }
    if (!object.children.empty()) add_objects(object.children, id, depth + 1);
  }
}

inline void SceneTree::check_room_for_ids(size_t count) const {
  if (entries_.size() - 1 + count > kMaxObjects) {
    throw Error("the scene has more than " + std::to_string(kMaxObjects) + " objects and sprites");
  }
}

inline void SceneTree::add_parts(size_t count) {
  if (count > kMaxSceneParts - part_count_) {
    throw Error("the scene's objects have more than " + std::to_string(kMaxSceneParts) + " parts in all");
  }
  part_count_ += static_cast<uint32_t>(count);
}

std::vector<uint32_t> SceneTree::ancestors(uint32_t id) const {
  std::vector<uint32_t> ids;
  for (uint32_t above = entries_[id].parent; above != 0; above = entries_[above].parent) ids.push_back(above);
  std::reverse(ids.begin(), ids.end());
  return ids;
}

const std::vector<std::string>& SceneTree::own_tags(uint32_t id) const {
  return entries_[id].object != nullptr ? entries_[id].object->tags : entries_[id].sprite->tags;
}

const std::string& SceneTree::own_name(uint32_t id) const {
  return entries_[id].object != nullptr ? entries_[id].object->name : entries_[id].sprite->name;
}

Error SceneTree::error_in(uint32_t id, const std::string& problem) const {
  return Error((entries_[id].object != nullptr ? "object " : "sprite ") + quoted(Names(*this).of(id)) + ": " + problem);
}

const std::string& Names::of(uint32_t id) {
  const std::string& own = tree_->own_name(id);
  if (!own.empty()) return own;
  if (generated_.empty()) generated_ = generated_names(tree_->scene());
  return generated_[id - 1];
}

}  // namespace tessera
