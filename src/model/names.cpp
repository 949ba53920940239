// Giving names to objects, and finding objects by them.
#include "model/names.hpp"

#include <string>
#include <string_view>
#include <unordered_set>

#include "assets/mesh.hpp"
#include "base/text.hpp"
#include "model/walk.hpp"
#include "tessera/error.hpp"
#include "tessera/scene.hpp"

namespace tessera {
namespace {

using NameSet = std::unordered_set<std::string_view>;

/// Hands out "Actor1", "Actor2" and so on.
struct NameSeries {
  std::string_view stem;
  size_t count = 0;

  std::string next(const NameSet& taken) {
    std::string name;
    do {
      name = stem;
      name += std::to_string(++count);
    } while (taken.contains(name));
    return name;
  }
};

struct NameSeriesByKind {
  NameSeries actors{"Actor"}, terrains{"Terrain"}, groups{"Group"}, sprites{"Sprite"};

  NameSeries& of(const Sprite& /*sprite*/) { return sprites; }
  NameSeries& of(const Object& object) {
    if (!object.mesh) return groups;
    return object.mesh->grid ? terrains : actors;
  }
};

Object* find_below(std::vector<Object>& objects, std::string_view name) {
  for (Object& object : objects) {
    if (object.name == name) return &object;
    if (Object* found = find_below(object.children, name)) return found;
  }
  return nullptr;
}

}  // namespace

void assign_names(Scene& scene) {
  NameSet taken;
  walk_scene(scene, [&](const auto& item) {
    if (!item.name.empty() && !taken.insert(item.name).second) {
      throw Error("two objects are named " + quoted(item.name) + "; names must be unique in a scene");
    }
  });
  NameSeriesByKind series;
  walk_scene(scene, [&](auto& item) {
    if (item.name.empty()) item.name = series.of(item).next(taken);
  });
}

std::vector<std::string> generated_names(const Scene& scene) {
  NameSet taken;
  walk_scene(scene, [&](const auto& item) { taken.insert(item.name); });
  NameSeriesByKind series;
  std::vector<std::string> names;
  walk_scene(scene, [&](const auto& item) { names.push_back(item.name.empty() ? series.of(item).next(taken) : ""); });
  return names;
}

bool is_generated_name(std::string_view name) {
  const NameSeriesByKind series;
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return stem != name && (stem == series.actors.stem || stem == series.terrains.stem || stem == series.groups.stem ||
                          stem == series.sprites.stem);
}

Object* find_object(Scene& scene, std::string_view name) {
  if (Object* found = find_below(scene.objects, name)) return found;
  for (Screen& screen : scene.screens) {
    if (Object* found = find_below(screen.objects, name)) return found;
  }
  return nullptr;
}

}  // namespace tessera
