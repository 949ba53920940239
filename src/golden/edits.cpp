#include "golden/edits.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "golden/matching.hpp"
#include "model/names.hpp"

namespace tessera {
namespace {

/// A sprite's keys that only colour it.
constexpr auto kTintKeys = std::to_array<std::string_view>({"color", "opacity", "background", "texture"});
/// An object's keys that take its children along, besides its pose.
constexpr auto kCarryingKeys = std::to_array<std::string_view>({"sector", "billboard"});

bool is_one_of(std::span<const std::string_view> keys, const KeyChange& change) {
  return std::ranges::count(keys, change.key.substr(0, change.key.find('/'))) > 0;
}

std::vector<KeyChange> changed_keys(const Description& before, const Description& after) {
  if (before == after) return {};
  std::map<std::string_view, KeyChange> by_key;
  for (const Fact& fact : after) by_key[fact.key] = {fact.key, fact.usual, fact.value};
  for (const Fact& fact : before) {
    by_key.try_emplace(fact.key, KeyChange{fact.key, "", fact.usual}).first->second.was = fact.value;
  }
  std::vector<KeyChange> changes;
  for (auto& [key, change] : by_key) {
    if (change.was != change.is) changes.push_back(std::move(change));
  }
  return changes;
}

// A light or a screen with no name is called by its pointer.
std::string setting_name(const SceneRecord& record, uint32_t number) {
  const SceneRecord::Item& item = record.settings[number - 1];
  if (!item.name.empty() || (item.kind != "light" && item.kind != "screen")) return item.name;
  const auto place =
      std::ranges::count(std::span(record.settings).first(number - 1), item.kind, &SceneRecord::Item::kind);
  return "/" + item.kind + "s/" + std::to_string(place);
}

class EditFinder {
 public:
  EditFinder(const SceneRecord& before, const SceneRecord& after) : before_(before), after_(after) {}

  SceneEdits run() && {
    for (const Match& match : match_settings(before_, after_)) compare_settings(match);
    screens_changed_ = std::ranges::count(edits_.settings, "screen", &Cause::kind) > 0;
    const std::vector<Match> matches = match_objects(before_, after_);
    place_objects(matches);
    for (size_t i = 0; i < matches.size(); ++i) compare_objects(matches[i], edits_.objects[i + 1]);
    return std::move(edits_);
  }

 private:
  void compare_settings(const Match& match) {
    const SceneRecord& record = match.after != 0 ? after_ : before_;
    const uint32_t number = match.after != 0 ? match.after : match.before;
    Cause cause{.kind = record.settings[number - 1].kind};
    if (match.before == 0 || match.after == 0) {
      cause.change = match.before == 0 ? ChangeKind::appeared : ChangeKind::gone;
    } else {
      cause.keys = changed_keys(before_.descriptions[before_.settings[match.before - 1].description],
                                after_.descriptions[after_.settings[match.after - 1].description]);
      if (cause.keys.empty()) return;
    }
    cause.name = setting_name(record, number);
    edits_.settings.push_back(std::move(cause));
  }

  // Today's object number n is edit n.
  void place_objects(const std::vector<Match>& matches) {
    edits_.objects.resize(1);
    edit_of_before_.resize(before_.objects.size() + 1);
    uint32_t last_drawn = 0;
    for (const Match& match : matches) {
      if (match.before != 0) edit_of_before_[match.before] = static_cast<uint32_t>(edits_.objects.size());
      edits_.objects.push_back({.before = match.before != 0 ? &before_.objects[match.before - 1] : nullptr,
                                .after = match.after != 0 ? &after_.objects[match.after - 1] : nullptr});
      if (match.before == 0 || match.after == 0 || !edits_.objects.back().has(kDrawn)) continue;
      edits_.is_reordered = edits_.is_reordered || match.before < last_drawn;
      last_drawn = match.before;
    }
    edits_.drawn_before = edits_.drawn_after = {0};
    for (uint32_t i = 0; i < before_.objects.size(); ++i) {
      if (before_.objects[i].has(kInIdChunk)) edits_.drawn_before.push_back(edit_of_before_[i + 1]);
    }
    for (uint32_t i = 0; i < after_.objects.size(); ++i) {
      if (after_.objects[i].has(kInIdChunk)) edits_.drawn_after.push_back(i + 1);
    }
  }

  void compare_objects(const Match& match, ObjectEdit& edit) {
    if (edit.before == nullptr) return come_or_go(edit, ChangeKind::appeared, edit.after->parent);
    if (edit.after == nullptr) return come_or_go(edit, ChangeKind::gone, edit_of_before_[edit.before->parent]);
    edit.keys =
        changed_keys(before_.descriptions[edit.before->description], after_.descriptions[edit.after->description]);
    if (edit.before->has(kDrawn) != edit.after->has(kDrawn)) return show_or_vanish(edit);
    if (edit.has(kSprite) && !edit.has(kDrawn)) return;
    compare_materials(edit);
    const auto tints = [&](const KeyChange& key) { return edit.has(kSprite) && is_one_of(kTintKeys, key); };
    if (!std::ranges::all_of(edit.keys, tints)) {
      const bool has_new_mesh = std::ranges::count(edit.keys, "mesh", &KeyChange::key) > 0;
      edit.change = has_new_mesh ? ChangeKind::changed_shape : ChangeKind::changed;
    } else if (!edit.keys.empty() || !edit.materials.empty()) {
      edit.change = ChangeKind::changed_colour;
    }

    const uint32_t parent = edit.after->parent;
    if (edit_of_before_[edit.before->parent] == parent) edit.carrier = carrier_below(parent);
    if (poses_before_[match.before] == poses_after_[match.after]) return;
    if (edit.carrier == 0 || edit.before->pose != edit.after->pose) edit.change = ChangeKind::moved;
  }

  uint32_t carrier_below(uint32_t parent) const {
    const ObjectEdit& above = edits_.objects[parent];
    const auto carries = [](const KeyChange& key) { return is_one_of(kCarryingKeys, key); };
    return above.change == ChangeKind::moved || std::ranges::any_of(above.keys, carries) ? parent : above.carrier;
  }

  // A label goes with its object and with the view. A screen that is hidden or blocked takes its objects along.
  void show_or_vanish(ObjectEdit& edit) {
    if (edit.keys.empty() && edit.has(kLabel)) {
      edit.carrier = carrier_below(edit.after->parent);
    } else if (!edit.keys.empty() || !screens_changed_) {
      edit.change = edit.after->has(kDrawn) ? ChangeKind::appeared : ChangeKind::gone;
    }
    edit.keys.clear();
  }

  // What comes or goes with its parent is put down to that, unless the parent's name would tell nobody anything.
  void come_or_go(ObjectEdit& edit, ChangeKind change, uint32_t parent) {
    const ObjectEdit& above = edits_.objects[parent];
    const bool goes_along = parent != 0 && (change == ChangeKind::gone ? above.after : above.before) == nullptr;
    if (goes_along) edit.carrier = above.change ? parent : above.carrier;
    if (edit.carrier == 0 && (edit.has(kDrawn) || !is_generated_name(edit.name()))) edit.change = change;
  }

  void compare_materials(ObjectEdit& edit) {
    const std::vector<uint32_t>&was = edit.before->materials, &is = edit.after->materials;
    if (was.size() != is.size()) {
      edit.keys.push_back({"parts", std::to_string(was.size()), std::to_string(is.size())});
      return;
    }
    for (size_t part = 0; part < is.size(); ++part) {
      const auto [known, is_new] = material_edits_.try_emplace({was[part], is[part]});
      if (is_new) known->second = add_material_edit(before_.materials[was[part]], after_.materials[is[part]]);
      if (known->second) edit.materials.push_back(*known->second);
    }
    std::ranges::sort(edit.materials);
    edit.materials.erase(std::unique(edit.materials.begin(), edit.materials.end()), edit.materials.end());
  }

  std::optional<uint32_t> add_material_edit(const SceneRecord::Item& was, const SceneRecord::Item& is) {
    std::vector<KeyChange> keys =
        changed_keys(before_.descriptions[was.description], after_.descriptions[is.description]);
    if (keys.empty()) return std::nullopt;
    // If the object was given another material, neither of the two was edited.
    const bool is_swapped = was.name != is.name && !was.name.empty() && !is.name.empty();
    if (is_swapped) keys = {{"name", '"' + was.name + '"', '"' + is.name + '"'}};
    const std::string name = was.name == is.name ? is.name : "";
    // Objects that override other keys of one material still share its edit.
    const auto [known, is_new] = material_places_.try_emplace({name, keys}, edits_.materials.size());
    if (is_new) edits_.materials.push_back({.kind = "material", .name = name, .keys = std::move(keys)});
    return known->second;
  }

  const SceneRecord &before_, &after_;
  const std::vector<uint32_t> poses_before_ = world_poses(before_), poses_after_ = world_poses(after_);
  SceneEdits edits_;
  bool screens_changed_ = false;
  std::vector<uint32_t> edit_of_before_;
  std::map<std::pair<uint32_t, uint32_t>, std::optional<uint32_t>> material_edits_;
  std::map<std::pair<std::string, std::vector<KeyChange>>, uint32_t> material_places_;
};

}  // namespace

SceneEdits find_edits(const SceneRecord& before, const SceneRecord& after) { return EditFinder(before, after).run(); }

}  // namespace tessera
