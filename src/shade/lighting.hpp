// The lights of a layer, in its view space.
#pragma once

#include <glm/mat3x3.hpp>
#include <vector>

#include "tessera/scene.hpp"

namespace tessera {

struct ViewLight {
  LightType type = LightType::directional;  ///< Never ambient.
  Color color{1};                           ///< Times the intensity.
  glm::vec3 direction{0, 0, 1};             ///< The way it travels; unit length.
  glm::vec3 position{0};
  float inverse_range_squared = 0;  ///< 0 for no range.
  float cos_outer = 0;
  float inverse_cone_width = 1;  ///< 1 / (cos inner - cos outer); finite.
};

struct Lighting {
  Color ambient{0};  ///< All ambient lights together.
  std::vector<ViewLight> lights;
  ToneMap tone_map = ToneMap::none;
  float exposure = 1;
  glm::mat3 world_from_view{1};
};

}  // namespace tessera
