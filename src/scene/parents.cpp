#include "scene/parents.hpp"

#include <map>
#include <string>
#include <vector>

#include "scene/values.hpp"

namespace tessera {
namespace {

/// By an object's name, whether it or one of its ancestors follows the camera.
using CameraFollowers = std::map<std::string, bool>;

void add_followers(const std::vector<Object>& objects, bool parent_follows, CameraFollowers& followers) {
  for (const Object& object : objects) {
    const bool follows = parent_follows || object.follow_camera;
    followers.emplace(object.name, follows);
    add_followers(object.children, follows, followers);
  }
}

struct ParentName {
  Json name;
  bool of_camera;
};

std::vector<ParentName> parent_names(const Sections& sections) {
  std::vector<ParentName> names;
  const auto add = [&](Json thing, bool is_camera) {
    if (const Json name = thing ? thing.find("parent") : Json()) names.push_back({name, is_camera});
  };
  add(sections.camera, true);
  for (const Json camera : sections.cameras.entries()) add(camera, true);
  for (const Json screens : sections.screens) {
    for (const Json screen : screens) add(screen.find("camera"), true);
  }
  if (sections.lights) {
    for (const Json light : sections.lights) add(light, false);
  }
  return names;
}

}  // namespace

void check_parents(const Sections& sections, const Scene& scene) {
  const std::vector<ParentName> names = parent_names(sections);
  if (names.empty()) return;
  CameraFollowers followers;
  add_followers(scene.objects, false, followers);
  for (const Screen& screen : scene.screens) add_followers(screen.objects, false, followers);
  for (const auto& [name, of_camera] : names) {
    const auto parent = followers.find(std::string(name.text()));
    if (parent == followers.end()) {
      name.fail("no object is named " + name.shown() +
                form::suggestion(name.text(), form::keys_of(followers), "the objects are"));
    }
    if (of_camera && parent->second) {
      name.fail("this forms a cycle: " + name.shown() + " follows the camera, so the camera cannot follow it");
    }
  }
}

}  // namespace tessera
