#include "tessera/scene.hpp"

namespace tessera {

void apply_look(Scene& scene, Look look) {
  ImageSettings& image = scene.image;
  image.samples = 4;
  image.tone_map = ToneMap::neutral;
  image.splats = true;
  scene.lights.emplace();
  scene.skybox = {
      .image = studio_sky(), .lighting = true, .lights_phong = true, .visible = false, .follow_camera = true};
  if (look == Look::studio) {
    image.supersample = 2;
    image.ambient_occlusion.emplace();
    scene.ground.emplace();
  } else {
    image.ambient_occlusion = {.radius = 0.05F, .strength = 0.7F};
    image.edges.emplace();
  }
}

}  // namespace tessera
