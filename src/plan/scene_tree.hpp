// A scene's tree as a flat list, in the order of the ids.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/limits.hpp"
#include "tessera/error.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// An object or a sprite. Id 0 is neither, and stands for the parent of a screen's own objects.
struct Entry {
  const Object* object = nullptr;
  const Sprite* sprite = nullptr;
  uint32_t parent = 0;
  uint32_t first_part = 0;  ///< Parts are counted through the whole scene.
};

/// A sprite's parts are those that it has of a background, a picture and a text, in that order.
inline bool has_picture(const Sprite& sprite) { return sprite.texture || !sprite.text; }

struct IndexRange {
  uint32_t begin = 0, end = 0;

  uint32_t size() const { return end - begin; }
};

struct TreeScreen {
  const Camera* camera = nullptr;  ///< The scene's, if the screen has none.
  bool shown = true;               ///< Visible and not blocked.
  IndexRange object_parts, sprite_parts;
  uint32_t end_id = 0;
  std::optional<Rect> viewport;
  std::optional<Color> background;
  bool shows_scene = false;
};

class SceneTree {
 public:
  /// This is the one serial walk of a frame, so it reads as little of each object as it can. Throws Error.
  /// `room` is only memory to reuse, which `recycle` gives back.
  explicit SceneTree(const Scene& scene, std::vector<Entry> room = {});
  std::vector<Entry> recycle() && { return std::move(entries_); }

  const Scene& scene() const { return *scene_; }
  /// One past the last id.
  uint32_t id_end() const { return static_cast<uint32_t>(entries_.size()); }
  const Entry& operator[](uint32_t id) const { return entries_[id]; }
  uint32_t part_count() const { return part_count_; }
  /// The top level is the first.
  const std::vector<TreeScreen>& screens() const { return screens_; }
  size_t screen_of(uint32_t id) const {
    return std::ranges::upper_bound(screens_, id, {}, &TreeScreen::end_id) - screens_.begin();
  }
  /// The ids of the terrains.
  const std::vector<uint32_t>& terrains() const { return terrains_; }
  /// Those of the portals. Each has its mesh's parts twice: as windows, and then for its material.
  const std::vector<uint32_t>& portals() const { return portals_; }

  /// Outermost first.
  std::vector<uint32_t> ancestors(uint32_t id) const;
  const std::vector<std::string>& own_tags(uint32_t id) const;
  const std::string& own_name(uint32_t id) const;

  /// An error that starts by naming the object or sprite.
  Error error_in(uint32_t id, const std::string& problem) const;

 private:
  void add_screen(const std::vector<Object>& objects, const std::vector<Sprite>& sprites, TreeScreen screen);
  void add_objects(const std::vector<Object>& objects, uint32_t parent, int depth);
  void check_room_for_ids(size_t count) const;
  void add_parts(size_t count);

  const Scene* scene_;
  std::vector<Entry> entries_;
  std::vector<TreeScreen> screens_;
  std::vector<uint32_t> terrains_, portals_;
  uint32_t part_count_ = 0;
};

/// The name of each id. A scene built in code may leave names out; they are generated when the first is asked for.
class Names {
 public:
  explicit Names(const SceneTree& tree) : tree_(&tree) {}

  /// It lasts as long as this object and the scene.
  const std::string& of(uint32_t id);

 private:
  const SceneTree* tree_;
  std::vector<std::string> generated_;
};

}  // namespace tessera
