// The lights of a layer, in its view space.
#pragma once

#include <glm/mat3x3.hpp>
#include <optional>
#include <vector>

#include "raster/z_image.hpp"
#include "tessera/scene.hpp"

namespace tessera {

struct Backdrop;
struct OcclusionMap;
struct SkyLight;

/// What a light sees: one square z-buffer, or the six of a cube.
struct ShadowMap {
  /// A depth is compared with the 4x4 texels around it, so a map's outermost texels serve only as neighbours.
  static constexpr int kMargin = 3;

  glm::mat4x3 light_from_view{1};
  Lens lens;
  int size = 0;
  /// Face 2 a + n looks along axis a of the light's space, backward if n is 1. The next two axes are its x and y.
  bool is_cube = false;
  bool multisampled = false;  ///< Whether the picture that it serves is.
  const ZImage* z = nullptr;

  /// Set for a cascade. Its shadows fade in between the view depths x and y, and out between z and w.
  std::optional<glm::vec4> depths;
  const ShadowMap* next = nullptr;  ///< Another cascade of the same light.

  int face_count() const { return is_cube ? 6 : 1; }
};

struct ViewLight {
  LightType type = LightType::directional;  ///< Never ambient.
  Color color{1};                           ///< Times the intensity.
  glm::vec3 direction{0, 0, 1};             ///< The way it travels; unit length.
  glm::vec3 position{0};
  float inverse_range_squared = 0;  ///< 0 for no range.
  float cos_outer = 0;
  float inverse_cone_width = 1;  ///< 1 / (cos inner - cos outer); finite.
  const ShadowMap* shadow = nullptr;

  bool has_range() const { return type != LightType::directional && inverse_range_squared > 0; }
};

struct Lighting {
  Color ambient{0};  ///< All ambient lights together.
  std::vector<ViewLight> lights;
  ToneMap tone_map = ToneMap::none;
  float exposure = 1;
  glm::mat3 world_from_view{1};
  const SkyLight* sky = nullptr;       ///< Null unless the sky lights `pbr` materials.
  const Backdrop* backdrop = nullptr;  ///< What glass shows. Null if the layer has none.
  const ZImage* glass = nullptr;       ///< While the backdrop is drawn: the nearest glass, if any draw is peeled.
  const Fog* fog = nullptr;
  glm::mat3 sky_from_view{1};
  float sky_intensity = 1;
  bool sky_lights_phong = false;
  const OcclusionMap* occlusion = nullptr;
  bool shows_normals = false;  ///< Makes each fragment's colour (N + 1) / 2, with N the mesh's own normal.
  /// A pass may draw a part of the picture, or draw it larger. These take its pixels to those that shaders know.
  glm::vec2 first_pixel{0};
  float magnification = 1;
};

}  // namespace tessera
