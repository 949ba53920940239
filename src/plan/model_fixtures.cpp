#include "plan/model_fixtures.hpp"

#include <algorithm>

#include "assets/rigged_mesh.hpp"
#include "base/text.hpp"
#include "model/ranges.hpp"
#include "model/rules.hpp"

namespace tessera {
namespace {

/// Takes a node's place and axes through its mesh's options and its object's transform.
class ModelSpace {
 public:
  ModelSpace(const Rigging& rigging, const Pose& pose)
      : rigging_(rigging), world_from_object_(pose.world_from_object) {}

  glm::dvec3 position(const glm::dmat4& model_from_node) const {
    const MeshPlacement& placement = rigging_.placement;
    const glm::dvec3 offset = upright(glm::dvec3(model_from_node[3]), rigging_.options.up) - placement.anchor;
    return transform_point(world_from_object_, placement.origin + offset * placement.scale);
  }

  /// Of unit length, or zero if it is scaled to nothing.
  glm::dvec3 axis(const glm::dmat4& model_from_node, int index) const {
    const glm::dvec3 way =
        transform_vector(world_from_object_, upright(glm::dvec3(model_from_node[index]), rigging_.options.up));
    const double length = glm::length(way);
    return length > 0 ? way / length : glm::dvec3(0);
  }

  /// How much the whole model is enlarged. glTF has a node's own scale change no lens and no light.
  double scale() const {
    const Affine& m = world_from_object_;
    return rigging_.placement.scale * (glm::length(m[0]) + glm::length(m[1]) + glm::length(m[2])) / 3;
  }

  std::optional<double> scaled(std::optional<double> length) const {
    return length ? std::optional(*length * scale()) : std::nullopt;
  }

 private:
  const Rigging& rigging_;
  const Affine& world_from_object_;
};

const Rigging& rigging_of(const Entry& entry) { return *entry.object->mesh->rigging; }

void look_through(const Fixture<Camera>& fixture, const ModelSpace& space, Camera& camera) {
  camera.position = space.position(fixture.model_from_node);
  camera.target = *camera.position - space.axis(fixture.model_from_node, 2) * space.scale();
  camera.up = space.axis(fixture.model_from_node, 1);
  camera.projection = fixture.thing.projection;
  camera.fov = fixture.thing.fov;
  camera.height = space.scaled(fixture.thing.height);
  camera.near = space.scaled(fixture.thing.near);
  camera.far = space.scaled(fixture.thing.far);
  camera.extrinsics.reset();
  camera.intrinsics.reset();
  camera.parent.clear();
  camera.model_camera.clear();
}

// A lamp grows brighter with the square of the model's scale, so that the model looks the same at any size.
Light light_of(const Fixture<Light>& fixture, const ModelSpace& space, Light light) {
  const Light& own = fixture.thing;
  const double gain = own.type == LightType::directional ? 1 : space.scale() * space.scale();
  light.type = own.type;
  light.color *= own.color;
  light.intensity =
      static_cast<float>(std::clamp(gain * light.intensity * own.intensity, -kMaxMagnitude, kMaxMagnitude));
  light.position = space.position(fixture.model_from_node);
  light.direction = -space.axis(fixture.model_from_node, 2);
  light.range = space.scaled(own.range);
  light.inner_angle = own.inner_angle;
  light.outer_angle = own.outer_angle;
  light.parent.clear();
  return light;
}

}  // namespace

ModelFixtures::ModelFixtures(const SceneTree& tree, std::span<const Pose> poses) : tree_(tree), poses_(poses) {
  Names names(tree);
  for (uint32_t id = 1; id < tree.id_end(); ++id) {
    const Object* const object = tree[id].object;
    if (object == nullptr || !object->mesh || !object->mesh->rigging) continue;
    const Fixtures& fixtures = *object->mesh->rigging->fixtures;
    if (fixtures.cameras.empty() && fixtures.lights.empty()) continue;
    ids_.push_back(id);
    ids_by_name_.emplace(names.of(id), id);
  }
}

std::span<const uint32_t> ModelFixtures::holders(const std::string& name) const {
  if (name.empty()) return ids_;
  const auto found = ids_by_name_.find(name);
  return found == ids_by_name_.end() ? std::span<const uint32_t>() : std::span(&found->second, 1);
}

Camera ModelFixtures::in_world(Camera camera, const std::string& pointer) const {
  const std::string name = camera.model_camera;
  const Place place{.pointer = pointer + "/model_camera"};
  for (const uint32_t id : holders(camera.parent)) {
    const Rigging& rigging = rigging_of(tree_[id]);
    const auto found = std::ranges::find(rigging.fixtures->cameras, name, &Fixture<Camera>::name);
    if (found == rigging.fixtures->cameras.end()) continue;
    if (poses_[id].camera_followers > 0) throw Error(place, "this forms a cycle: its model follows the camera");
    look_through(*found, ModelSpace(rigging, poses_[id]), camera);
    if (const char* problem = problem_with(camera))
      throw Error(place, "where its model places it, " + std::string(problem));
    return camera;
  }
  const std::span<const uint32_t> searched = holders(camera.parent);
  std::vector<std::string> known;
  if (!searched.empty()) known = contents_of(*tree_[searched.front()].object->mesh).cameras;
  throw Error(place, (camera.parent.empty() ? "no model has a camera "
                                            : "the model of " + quoted(camera.parent) + " has no camera ") +
                         quoted(name) + (known.empty() ? "" : "; try " + quoted_list(known, "or")));
}

void ModelFixtures::add_lights(const Light& request, const glm::dvec3& eye, const std::string& pointer,
                               std::vector<Light>& lights) const {
  bool is_found = false;
  for (const uint32_t id : holders(request.parent)) {
    const Rigging& rigging = rigging_of(tree_[id]);
    // Several objects may each show some nodes of one file, and its lights must not shine once for each.
    if (request.parent.empty() && !rigging.options.node.empty()) continue;
    is_found = is_found || !rigging.fixtures->lights.empty();
    const ModelSpace space(rigging, poses_[id]);
    if (!poses_[id].visible || space.scale() == 0) continue;
    for (const Fixture<Light>& fixture : rigging.fixtures->lights) {
      Light light = light_of(fixture, space, request);
      if (light.type != LightType::point && light.direction == glm::dvec3(0)) continue;
      light.position += eye * (1.0 * poses_[id].camera_followers);
      if (const char* problem = problem_with(light)) {
        throw Error({.pointer = pointer}, "for the model's light " + quoted(fixture.name) + ", " + problem);
      }
      if (lights.size() >= kMaxLightsWithModels) {
        throw Error({.pointer = pointer},
                    "the models' lights are past the limit of " + std::to_string(kMaxLightsWithModels));
      }
      lights.push_back(std::move(light));
    }
  }
  if (is_found) return;
  throw Error({.pointer = pointer}, request.parent.empty()
                                        ? "no whole model in the scene has lights"
                                        : "the model of " + quoted(request.parent) + " has no lights");
}

}  // namespace tessera
