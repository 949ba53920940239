#include "scene/includes.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "scene/item_names.hpp"
#include "scene/json_edit.hpp"
#include "scene/sections.hpp"

namespace tessera {
namespace {

class IncludeWalk {
 public:
  explicit IncludeWalk(SceneSources& sources) : sources_(sources) {}

  void visit(JsonDocument& document) {
    open_.push_back(&document);
    for (const Json name : included_names(document.root())) {
      JsonDocument& included = sources_.open(name);
      admit(included, name);
      visit(included);
    }
    open_.pop_back();
    order_.push_back(&document);
  }

  const std::vector<JsonDocument*>& order() const { return order_; }

 private:
  void admit(const JsonDocument& included, Json name) {
    if (auto link = std::ranges::find(open_, &included); link != open_.end()) {
      std::string cycle;
      for (; link != open_.end(); ++link) cycle += quoted((*link)->file.native()) + " includes ";
      name.fail("the includes form a cycle: " + cycle + quoted(included.file.native()));
    }
    if (++inclusions_ > kMaxInclusions) {
      name.fail("the scene is past the limit of " + std::to_string(kMaxInclusions) + " inclusions");
    }
    if (!seen_.insert(&included).second) repeated_values_ += included.nodes.size();
    if (repeated_values_ > kMaxRepeatedValues) {
      name.fail("files that are included more than once repeat more than the limit of " +
                std::to_string(kMaxRepeatedValues) + " keys and values");
    }
  }

  SceneSources& sources_;
  std::vector<JsonDocument*> open_, order_;
  std::set<const JsonDocument*> seen_;
  size_t inclusions_ = 0, repeated_values_ = 0;
};

bool changes_includes(const SceneEdit& edit) {
  const std::vector<std::string> path = edit_path(edit);
  return path.empty() || path[0] == "include";
}

/// Whether it starts with a name in a list to which every file adds.
bool names_joined_item(const std::vector<std::string>& path) {
  return path.size() > 1 && is_joined_key(path[0]) && is_item_name(path[1]);
}

bool holds_item(const JsonDocument& document, const std::vector<std::string>& path) {
  return !way_to_item(document.root().find(path[0]), path[1]).empty();
}

JsonDocument& file_with_item(const std::vector<JsonDocument*>& order, const SceneEdit& edit) {
  const std::vector<std::string> path = edit_path(edit);
  std::vector<Json> lists;
  for (JsonDocument* document : order) {
    if (holds_item(*document, path)) return *document;
    lists.push_back(document->root().find(path[0]));
  }
  (lists.back() ? lists.back() : order.back()->root())
      .fail(edit_origin(edit) + " cannot be applied: the scene's " + path[0] + " have " + no_such_item(lists, path[1]));
}

/// The last file that gives the edit's top-level key or table entry, else the scene's own. Adding a camera's `fov` to
/// the scene's own file would otherwise replace the whole of an included camera.
JsonDocument& file_to_edit(const std::vector<JsonDocument*>& order, const SceneEdit& edit) {
  const std::vector<std::string> path = edit_path(edit);
  if (names_joined_item(path)) return file_with_item(order, edit);
  const auto owner = std::find_if(order.rbegin(), order.rend(), [&](const JsonDocument* document) {
    const Json section = document->root().find(path[0]);
    return section && (path.size() == 1 || !is_table_key(path[0]) || section.find(path[1]));
  });
  return owner == order.rend() ? *order.back() : **owner;
}

/// Where `camera` is a name, its keys are those of that entry in `cameras`.
SceneEdit through_camera_name(const std::vector<JsonDocument*>& order, SceneEdit edit) {
  constexpr std::string_view kCamera = "/camera/";
  if (!edit.pointer.starts_with(kCamera)) return edit;
  const Json camera = file_to_edit(order, edit).root().find("camera");
  if (!camera || !camera.is(JsonType::string)) return edit;
  std::string entry = "/cameras/";
  for (const char c : camera.text()) entry += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
  edit.pointer.replace(0, kCamera.size() - 1, entry);
  return edit;
}

}  // namespace

std::vector<Json> gather_files(JsonDocument& scene, std::span<const SceneEdit> edits, SceneSources& sources) {
  // Edits keep their order, so all up to the last one that changes which files there are come before reading them.
  // Only those that name an item of another file have to wait.
  const auto later = std::find_if(edits.rbegin(), edits.rend(), changes_includes).base();
  std::vector<SceneEdit> waiting;
  for (const SceneEdit& edit : std::span(edits.begin(), later)) {
    const std::vector<std::string> path = edit_path(edit);
    const bool names_light = path.size() > 1 && path[0] == "lights" && is_item_name(path[1]);
    if ((names_light || names_joined_item(path)) && !holds_item(scene, path)) {
      waiting.push_back(edit);
    } else {
      apply_edit(scene, edit);
    }
  }
  waiting.insert(waiting.end(), later, edits.end());
  IncludeWalk walk(sources);
  walk.visit(scene);
  for (const SceneEdit& written : waiting) {
    const SceneEdit edit = through_camera_name(walk.order(), written);
    apply_edit(file_to_edit(walk.order(), edit), edit);
  }

  std::vector<Json> files(walk.order().size());
  std::ranges::transform(walk.order(), files.begin(), &JsonDocument::root);
  return files;
}

}  // namespace tessera
