#include "loaders/gltf/fixtures.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <numbers>
#include <set>

#include "model/ranges.hpp"

namespace tessera::gltf {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

// Exporters write 0, or the largest float, for no limit.
std::optional<double> limit_in(const Value& value, double above) {
  const double limit = value.unbounded_number(0);
  return limit > std::max(above, kLeastPositive) && limit <= kMaxMagnitude ? std::optional(limit) : std::nullopt;
}

// The picture's shape takes the place of the camera's own.
Camera read_camera(const Value& json) {
  Camera camera{.projection = json["type"].word({"perspective", "orthographic"}, Projection::perspective)};
  const bool is_perspective = camera.projection == Projection::perspective;
  const Value lens = json.required(is_perspective ? "perspective" : "orthographic");
  if (is_perspective) {
    camera.fov = lens.required("yfov").number(0) * kDegreesPerRadian;
    if (!rule::kFov.drawable.contains(camera.fov)) lens["yfov"].fail("a field of view must be above 0 and below pi");
  } else {
    camera.height = 2 * std::abs(lens.required("ymag").number(0));
    if (!rule::kViewHeight.drawable.contains(*camera.height)) lens["ymag"].fail("a view's height must be above 0");
  }
  camera.near = limit_in(lens["znear"], 0);
  camera.far = limit_in(lens["zfar"], camera.near.value_or(0));
  return camera;
}

// A white surface under pi lux has a luminance of 1, which is the white that an intensity of 1 gives.
Light read_light(const Value& json) {
  constexpr LightType kTypes[] = {LightType::directional, LightType::point, LightType::spot};
  Light light{.type = kTypes[json.required("type").word({"directional", "point", "spot"}, 0)],
              .color = glm::clamp(json["color"].vector(glm::dvec3(1)), 0.0, 1.0),
              .intensity = static_cast<float>(std::max(json["intensity"].number(1), 0.0) / std::numbers::pi)};
  if (light.type != LightType::directional) light.range = limit_in(json["range"], 0);
  if (light.type != LightType::spot) return light;
  const Value spot = json["spot"];
  light.outer_angle = std::clamp(spot["outerConeAngle"].number(std::numbers::pi / 4) * kDegreesPerRadian, 0.0, 180.0);
  light.inner_angle = std::clamp(spot["innerConeAngle"].number(0) * kDegreesPerRadian, 0.0, light.outer_angle);
  return light;
}

// A scene asks for a camera by its name.
void make_names_distinct(std::vector<Fixture<Camera>>& cameras) {
  std::set<std::string> taken;
  for (size_t i = 0; i < cameras.size(); ++i) {
    while (!taken.insert(cameras[i].name).second) cameras[i].name += "." + std::to_string(i);
  }
}

}  // namespace

void read_cameras_and_lights(Document& document, const NodeTree& tree, const Rig& rig, Fixtures& fixtures) {
  const Value nodes = document.root()["nodes"];
  for (const SceneNode& node : tree.in_scene) {
    const Value json = nodes.at(node.in_file);
    // Any number of nodes may borrow one item's name, so it must be short.
    const auto add = [&](auto& list, const Value& item, auto read) {
      constexpr size_t kLongestName = 256;
      const bool borrows_name = json.name().empty() && item.name().size() <= kLongestName && !item.name().empty();
      list.push_back({std::string(borrows_name ? item.name() : json.name()), read(item), node.index,
                      rig.rest.model_from_node[node.index]});
      if (list.back().name.empty()) list.back().name = std::to_string(list.size() - 1);
    };
    if (const Value camera = json["camera"]) {
      document.read_optional("a camera", [&] {
        if (camera.index_or_none("cameras") >= 0) add(fixtures.cameras, camera.follow("cameras"), read_camera);
      });
    }
    if (const Value light = json.extension("KHR_lights_punctual"); light && node.is_visible) {
      document.read_optional("a light", [&] {
        const Value lights = document.root().extension("KHR_lights_punctual")["lights"];
        add(fixtures.lights, lights.at(light.required("light").whole(0)).present(), read_light);
      });
    }
  }
  make_names_distinct(fixtures.cameras);
}

}  // namespace tessera::gltf
