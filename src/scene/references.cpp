#include "scene/references.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "assets/flat_mesh.hpp"
#include "assets/mesh.hpp"
#include "base/text.hpp"
#include "glsl/binding.hpp"
#include "model/fixed_override.hpp"
#include "model/walk.hpp"
#include "scene/playback.hpp"
#include "scene/record.hpp"

namespace tessera {
namespace {

using ObjectReference = ObjectReferences::Reference;

void check_part_names(const std::vector<ObjectReference>& references) {
  std::map<const Mesh*, std::set<std::string_view>> names_by_mesh;
  for (const auto& [object, table] : references) {
    std::set<std::string_view>& names = names_by_mesh[object->mesh.get()];
    if (names.empty()) {
      for (const MeshPart& part : object->mesh->parts) names.insert(part.name);
    }
    form::for_each_entry(table, [&](std::string_view name, Json entry) {
      if (names.contains(name)) return;
      names.erase("");
      entry.key().fail("the mesh has no part " + quoted(name) +
                       (names.empty() ? R"(; none of its parts has a name, so use "material")"
                                      : form::suggestion(name, {names.begin(), names.end()}, "its parts are")));
    });
  }
}

void check_attachments(const std::vector<Json>& references, const Scene& scene) {
  if (references.empty()) return;
  std::set<std::string_view> names;
  walk_scene(scene, [&]<typename Item>(const Item& item) {
    if constexpr (std::is_same_v<Item, Object>) names.insert(item.name);
  });
  for (const Json name : references) {
    if (names.contains(name.text())) continue;
    name.fail("no object is named " + name.shown() +
              form::suggestion(name.text(), {names.begin(), names.end()}, "the objects are"));
  }
}

// An override may bring the shader or its parameters, so only now is it known whether they fit.
void check_parameters(const std::vector<ObjectReference>& references) {
  std::set<std::pair<const Material*, const void*>> checked;
  for (const auto& [object, json] : references) {
    const auto* edit = object->override.target<FixedOverride>();
    for (const MeshPart& part : object->mesh->parts) {
      const auto named = object->parts.find(part.name);
      const bool is_named = named != object->parts.end();
      const auto& chosen = is_named ? named->second : (object->material ? object->material : part.material);
      if (!checked.emplace(chosen.get(), edit != nullptr ? edit->identity() : nullptr).second) continue;
      Material material = chosen ? *chosen : Material();
      if (edit != nullptr) (*edit)(material);
      if (chosen) material.animate.insert(chosen->animate.begin(), chosen->animate.end());
      const std::optional<std::string> problem = glsl::problem_with_parameters(material);
      if (problem) json.find(edit != nullptr ? "override" : (is_named ? "parts" : "material")).fail(*problem);
    }
  }
}

bool is_terrain_object(const Object& object) { return object.mesh && object.mesh->grid; }

/// An object can be placed once its parent and the terrain that it stands on are.
class PlacementGraph {
 public:
  explicit PlacementGraph(const Scene& scene) {
    walk_scene(scene, [&]<typename Item>(const Item& item) {
      if constexpr (std::is_same_v<Item, Object>) {
        by_name_.emplace(item.name, &item);
        nodes_.try_emplace(&item);
        for (const Object& child : item.children) nodes_[&child].parent = &item;
      }
    });
  }

  void stand(const Object& object, Json on) {
    const auto named = by_name_.find(object.on);
    if (named == by_name_.end() || !is_terrain_object(*named->second)) {
      const std::vector<std::string> terrains = terrain_names();
      on.fail((named == by_name_.end() ? "no object is named " + on.shown() : on.shown() + " is not a terrain") +
              (terrains.empty() ? "; the scene has no object with a heightmap"
                                : form::suggestion(object.on, terrains, "the terrains are")));
    }
    nodes_[&object].terrain = named->second;
    nodes_[&object].on = on;
  }

  /// Depth first with a stack of its own, because a chain may be as long as the scene.
  void refuse_cycles_from(const Object* start) {
    std::vector<Node*> path{&nodes_[start]};
    while (!path.empty()) {
      Node& node = *path.back();
      node.visited = true;
      const Object* next = is_placed(node.parent) ? node.terrain : node.parent;
      if (is_placed(next)) {
        node.placed = true;
        path.pop_back();
      } else if (nodes_[next].visited) {
        fail_on_cycle(path);
      } else {
        path.push_back(&nodes_[next]);
      }
    }
  }

 private:
  struct Node {
    const Object* parent = nullptr;
    const Object* terrain = nullptr;
    Json on;
    bool visited = false, placed = false;
  };

  bool is_placed(const Object* object) { return object == nullptr || nodes_[object].placed; }

  /// Parents alone form no cycle, so the last step along an `on` is part of this one.
  [[noreturn]] void fail_on_cycle(const std::vector<Node*>& path) {
    const Node& node = **std::find_if(path.rbegin(), path.rend(), [&](Node* each) { return is_placed(each->parent); });
    node.on.fail("this forms a cycle: where " + node.on.shown() + " is depends on where this object is");
  }

  std::vector<std::string> terrain_names() const {
    std::vector<std::string> names;
    for (const auto& [name, object] : by_name_) {
      if (is_terrain_object(*object)) names.emplace_back(name);
    }
    std::ranges::sort(names);
    return names;
  }

  std::unordered_map<std::string_view, const Object*> by_name_;
  std::unordered_map<const Object*, Node> nodes_;
};

}  // namespace

void ObjectReferences::check(const Scene& scene) const {
  check_part_names(parts);
  form::check_clips(clips);
  check_attachments(attached, scene);
  std::set<const Mesh*> checked;
  for (const auto& [object, portal] : portals) {
    if (checked.insert(object->mesh.get()).second && !flat_mesh(*object->mesh)) portal.fail(kNotFlat);
  }
  check_parameters(shaded);
  if (standing.empty()) return;
  PlacementGraph graph(scene);
  for (const auto& [object, on] : standing) graph.stand(*object, on);
  for (const Reference& reference : standing) graph.refuse_cycles_from(reference.object);
}

}  // namespace tessera
