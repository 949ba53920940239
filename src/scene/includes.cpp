#include "scene/includes.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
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

/// The last file that gives the edit's top-level key or table entry, else the scene's own. Adding a camera's `fov` to
/// the scene's own file would otherwise replace the whole of an included camera.
JsonDocument& file_to_edit(const std::vector<JsonDocument*>& order, const SceneEdit& edit) {
  const std::vector<std::string> path = edit_path(edit);
  const auto owner = std::find_if(order.rbegin(), order.rend(), [&](const JsonDocument* document) {
    const Json section = document->root().find(path[0]);
    return section && (path.size() == 1 || !is_table_key(path[0]) || section.find(path[1]));
  });
  return owner == order.rend() ? *order.back() : **owner;
}

}  // namespace

std::vector<Json> gather_files(JsonDocument& scene, std::span<const SceneEdit> edits, SceneSources& sources) {
  // Edits keep their order, so all up to the last one that changes which files there are come before reading them.
  const auto later = std::find_if(edits.rbegin(), edits.rend(), changes_includes).base();
  for (const SceneEdit& edit : std::span(edits.begin(), later)) apply_edit(scene, edit);
  IncludeWalk walk(sources);
  walk.visit(scene);
  for (const SceneEdit& edit : std::span(later, edits.end())) apply_edit(file_to_edit(walk.order(), edit), edit);

  std::vector<Json> files(walk.order().size());
  std::ranges::transform(walk.order(), files.begin(), &JsonDocument::root);
  return files;
}

}  // namespace tessera
