// Whole scenes against the twin. The test puts the draws in order itself, from the rules for queues.
#include <doctest/doctest.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "assets/mesh.hpp"
#include "tessera/renderer.hpp"
#include "twin/comparison.hpp"
#include "twin/random_pass.hpp"

namespace tessera::twin {
namespace {

// The camera looks along -Z, and positions are multiples of 1/4, so the matrices of both sides are exact.
constexpr glm::dvec3 kEye{0, 0, 3};
constexpr int kSceneWidth = 72, kSceneHeight = 64;

Object random_object(Random& random) {
  Material material = random_material(random, Features::shading);
  material.double_sided = random.chance(0.5);
  if (random.chance(0.6)) material.blend = random.among({Blend::none, Blend::alpha, Blend::add, Blend::multiply});
  if (random.chance(0.3)) material.alpha_cutoff = 0.45F;
  Object object{.mesh = make_mesh(random_primitives(random, 6, 2.5)),
                .position = glm::floor(random.vector(-4, 4)) / 4.0,
                .scale = {random.among({1, 1, -1}), 1, 1},
                .material = std::make_shared<Material>(material),
                .queue = random.among({"", "", "", "init", "wall", "decal", "object", "alpha", "nearest", "final"})};
  if (random.chance(0.4)) {
    object.depth = random.among({DepthMode::use, DepthMode::fill, DepthMode::test, DepthMode::none});
  }
  if (random.chance(0.3)) object.raster.cull = random.among({Cull::back, Cull::front, Cull::none});
  object.raster.front_face = random.among({FrontFace::ccw, FrontFace::ccw, FrontFace::cw});
  object.raster.fill = random.among({Fill::solid, Fill::solid, Fill::solid, Fill::wireframe, Fill::point});
  object.raster.line_width = object.raster.point_size = 3;
  return object;
}

Scene random_scene(Random& random) {
  Scene scene{.image = {.width = kSceneWidth, .height = kSceneHeight, .samples = random.among({1, 4})},
              .camera = {.position = kEye, .fov = 90},
              .lights = std::vector{Light{.type = LightType::ambient, .intensity = 0.75F}}};
  if (random.chance(0.4)) scene.image.background.reset();
  scene.queues["decal"] = {750, Sort::back_to_front};
  scene.queues["nearest"] = {650, Sort::front_to_back};
  for (int i = 0; i < 16; ++i) {
    Object object = random_object(random);
    // At the same distance in the same queue, file order decides.
    if (i > 0 && random.chance(0.2)) {
      const auto material = object.material;
      object = scene.objects.back();
      object.material = material;
    }
    scene.objects.push_back(std::move(object));
  }
  assign_names(scene);
  return scene;
}

Blend blend_of(const Object& object) {
  return object.material->blend.value_or(object.material->opacity < 1 ? Blend::alpha : Blend::none);
}

std::pair<int, double> rank_of(const Object& object, const Scene& scene) {
  const Blend blend = blend_of(object);
  const char* usual = blend == Blend::none ? "object" : (blend == Blend::alpha ? "alpha" : "transp");
  const Queue& queue = scene.queues.at(object.queue.empty() ? usual : object.queue);
  const glm::dvec3 center = object.mesh->origin + glm::dvec3(object.mesh->bounds.low + object.mesh->bounds.high) / 2.0;
  const double distance = glm::distance(object.position + center * object.scale, kEye);
  return {queue.priority, queue.sort == Sort::none ? 0 : (queue.sort == Sort::front_to_back ? distance : -distance)};
}

PassBuilder pass_by_the_rules(const Scene& scene) {
  PassBuilder built(kSceneWidth, kSceneHeight, pinhole(kSceneWidth, kSceneHeight, kSceneHeight / 2.0));
  built.pass.samples = scene.image.samples;
  built.pass.background = scene.image.background;
  built.layer().lighting.ambient = Color(scene.lights->front().intensity);
  std::vector<Object> objects = scene.objects;
  std::ranges::stable_sort(objects, {}, [&](const Object& object) { return rank_of(object, scene); });
  for (const Object& object : objects) {
    const glm::dmat4 view_from_model =
        placement(kEye, {180, 0, 0}) * placement(object.position, glm::dvec3(0), object.scale);
    Draw& draw = built.add(object.mesh, *object.material, view_from_model);
    draw.blend = blend_of(object);
    draw.depth = object.depth.value_or(draw.blend == Blend::none ? DepthMode::use : DepthMode::test);
    draw.alpha_cutoff = object.material->alpha_cutoff.value_or(0);
    draw.geometry.cull = object.raster.cull.value_or(object.material->double_sided ? Cull::none : Cull::back);
    draw.geometry.clockwise_front = (object.raster.front_face == FrontFace::cw) != (object.scale.x < 0);
    draw.geometry.fill = object.raster.fill;
    draw.geometry.line_width = object.raster.line_width;
    draw.geometry.point_size = object.raster.point_size;
  }
  return built;
}

}  // namespace

TEST_CASE("random scenes of queues, depth modes, blends, cut-outs and fills look as the twin draws them") {
  Renderer renderer({.threads = make_thread_pool(2)});
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Scene scene = random_scene(random);
    const PassBuilder built = pass_by_the_rules(scene);
    Output output = run(built.pass);
    output.color = renderer.render(scene);
    CHECK(fault_against_twin(built.pass, output, kFloatSlack) == "");
  }
}

}  // namespace tessera::twin
