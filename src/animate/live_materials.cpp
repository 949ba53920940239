#include "animate/live_materials.hpp"

#include <type_traits>
#include <vector>

#include "animate/apply_tracks.hpp"
#include "glsl/binding.hpp"
#include "scene/material_keys.hpp"

namespace tessera {
namespace {

void copy_material_key(const std::string& wanted, const Material& from, Material& to) {
  bool known = false;
  auto key = [&]<typename Part>(std::string_view name, Part part, const auto&... /*rest*/) {
    if constexpr (!std::is_same_v<Part, std::identity>) {
      if (name != wanted) return;
      std::invoke(part, to) = std::invoke(part, from);
      known = true;
    }
  };
  form::MaterialKeys{}.list(key);
  if (known) return;
  throw Error("a material's own_keys has the unknown key " + quoted(wanted) +
              did_you_mean(wanted, form::Record<form::MaterialKeys>{}.names()));
}

}  // namespace

Material material_at(const Material& material, std::optional<double> time) {
  std::vector<const Material*> chain;
  for (const Material* link = &material; link != nullptr; link = link->extends.get()) {
    if (chain.size() == kMaxInstanceDepth) {
      throw Error("materials extend one another in a cycle, or more than " + std::to_string(kMaxInstanceDepth) +
                  " deep");
    }
    chain.push_back(link);
  }
  Material result = *chain.back();
  for (; !chain.empty(); chain.pop_back()) {
    const Material& link = *chain.back();
    for (const std::string& name : link.own_keys) copy_material_key(name, link, result);
    for (const auto& [name, value] : link.parameters) result.parameters[name] = value;
    if (!time) continue;
    for (const auto& [name, track] : link.animate) {
      if (const std::optional<std::string_view> parameter = glsl::parameter_of_track(name)) {
        glsl::play_parameter(*parameter, track, *time, result);
      } else {
        apply_track(name, track, *time, result);
      }
    }
  }
  result.animate.clear();
  result.extends.reset();
  result.own_keys.clear();
  return result;
}

}  // namespace tessera
