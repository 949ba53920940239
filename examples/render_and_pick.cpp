// Builds a scene in code, draws it to ball.png, and asks what lies under the middle pixel.
#include <iostream>
#include <tessera/error.hpp>
#include <tessera/query.hpp>
#include <tessera/renderer.hpp>

namespace {

tessera::Scene ball_on_a_floor() {
  auto red = std::make_shared<tessera::Material>();
  red->color = tessera::srgb(0.8, 0.15, 0.1);
  red->specular = tessera::Color(0.5F);

  tessera::Scene scene;
  scene.image = {.width = 321, .height = 241, .background = tessera::srgb(0.1, 0.12, 0.16), .samples = 4};
  scene.camera = {.position = glm::dvec3(0, 2, 2), .target = glm::dvec3(0, 0.5, 0)};
  scene.objects = {
      {.name = "floor", .mesh = tessera::make_shape(tessera::Shape::plane), .scale = glm::dvec3(3)},
      {.name = "ball", .mesh = tessera::make_shape(tessera::Shape::sphere), .position = {0, 0.5, 0}, .material = red},
  };
  return scene;
}

}  // namespace

int main() {
  try {
    const tessera::Scene scene = ball_on_a_floor();
    tessera::Renderer renderer;
    tessera::write_png("ball.png", renderer.render(scene));

    tessera::Inspector inspector(renderer, scene);
    if (const std::optional<tessera::Hit> hit = inspector.pick({160, 120})) {
      std::cout << hit->object << " at a distance of " << hit->distance << '\n';
    }
  } catch (const tessera::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
