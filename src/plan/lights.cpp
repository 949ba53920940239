#include "plan/lights.hpp"

#include <algorithm>
#include <array>

#include "base/portable_math.hpp"
#include "model/rules.hpp"

namespace tessera {
namespace {

struct RigLight {
  double x, y, z;  ///< The way it travels, in view space.
  float intensity;
};

// A key light from above the camera's left shoulder, and a fill from low on its right. They add up to less than 1 on
// any surface, so a white model keeps its outline on a white page, and from the default view the three faces of a box
// come out clearly apart.
constexpr float kRigAmbient = 0.14F;
constexpr std::array<RigLight, 2> kRigLights{{{3, 6, 5, 0.68F}, {-4, -1, 3, 0.2F}}};

/// A cone whose two angles are equal has a hard edge.
constexpr double kLeastConeWidth = 1e-6;

ViewLight in_view_space(const Light& light, const View& view) {
  ViewLight placed{.type = light.type, .color = light.color * light.intensity};
  if (light.type != LightType::point)
    placed.direction = direction_of(view.view_from_world * direction_of(light.direction));
  if (light.type == LightType::directional) return placed;

  placed.position = view.to_view(light.position);
  if (light.range)
    placed.inverse_range_squared = static_cast<float>(std::min(1 / *light.range / *light.range, kMaxMagnitude));
  if (light.type == LightType::spot) {
    const double cos_outer = portable::sin_cos_degrees(light.outer_angle).cos;
    const double cos_inner = portable::sin_cos_degrees(light.inner_angle).cos;
    placed.cos_outer = static_cast<float>(cos_outer);
    placed.inverse_cone_width = static_cast<float>(1 / std::max(cos_inner - cos_outer, kLeastConeWidth));
  }
  return placed;
}

glm::dmat3 sky_from_view(const Skybox& skybox, const LayerView& seen) {
  glm::dmat3 turn = seen.view.world_from_view;
  if (skybox.follow_camera) {
    const glm::dmat3 y_up(1, 0, 0, 0, -1, 0, 0, 0, -1);
    turn = y_up * (seen.through.empty() ? seen.view.view_from_world : glm::transpose(seen.world_from_camera)) * turn;
  }
  if (skybox.rotation == 0) return turn;
  const auto [sin, cos] = portable::sin_cos_degrees(skybox.rotation);
  return glm::dmat3(cos, 0, sin, 0, 1, 0, -sin, 0, cos) * turn;
}

}  // namespace

Lighting lighting_for(const PreparedScene& prepared, const LayerView& seen) {
  const Scene& scene = prepared.scene();
  const View& view = seen.view;
  Lighting lighting{
      .tone_map = scene.image.tone_map, .exposure = scene.image.exposure, .world_from_view = view.world_from_view};
  lighting.fog = prepared.sectors().fog(seen.sector);
  if (const Skybox* skybox = prepared.sectors().skybox(seen.sector)) {
    lighting.sky_from_view = sky_from_view(*skybox, seen);
    lighting.sky_intensity = skybox->intensity;
    lighting.sky_lights_phong = skybox->lights_phong;
  }
  if (!scene.lights) {
    lighting.ambient = Color(kRigAmbient);
    for (const RigLight& light : kRigLights) {
      glm::dvec3 direction = direction_of({light.x, light.y, light.z});
      if (!seen.through.empty()) direction = view.view_from_world * (seen.world_from_camera * direction);
      lighting.lights.push_back({.color = Color(light.intensity), .direction = direction});
    }
    return lighting;
  }
  for (const Light& light : *scene.lights) {
    if (!prepared.sectors().is_lit_by(seen.sector, light)) continue;
    if (light.type == LightType::ambient) {
      lighting.ambient += light.color * light.intensity;
    } else {
      lighting.lights.push_back(in_view_space(light, view));
    }
  }
  return lighting;
}

}  // namespace tessera
