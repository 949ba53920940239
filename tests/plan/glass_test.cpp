// Glass, against the laws of Snell and Beer.
#include "plan/pbr_reference.hpp"
#include "tessera/compare.hpp"

namespace tessera::test {
namespace {

// It reflects nothing, so that all of its colour comes from behind.
Material clear_glass() {
  Material material = pbr(Color(1), 0, 0);
  material.transmission = 1;
  material.specular_weight = 0;
  return material;
}

// A pane, which is the last object, before a wall that is white right of x = 0 and black left of it.
Scene pane_before_an_edge(const Material& material) {
  Scene scene = flat_scene({square("dark", Color(0), {-4, 0, -5}, 8), square("bright", Color(1), {4, 0, -5}, 8),
                            shape(Shape::quad, "pane", {0, 0, 0}, 8)});
  scene.objects.back().material = std::make_shared<Material>(material);
  scene.lights.emplace();
  return scene;
}

double linear_red(Rgba8 pixel) { return srgb(pixel.r / 255.0, 0, 0).r; }

// In units.
double bright_width(const Image& picture) {
  double sum = 0;
  for (int x = 0; x < picture.width(); ++x) sum += linear_red(picture.at(x, 16));
  return sum / 8;
}

TEST_CASE("a thin clear sheet changes nothing behind it, and is what a pick finds") {
  Scene scene = pane_before_an_edge(clear_glass());
  scene.objects[1].material = unlit({0.1, 0.4, 0.8});
  scene.objects.push_back(square("before", {1, 0, 0}, {0, 1, 2}));
  scene.image.exposure = 3;
  Renderer renderer;
  const Image through = renderer.render(scene);
  Inspector inspector(renderer, scene);
  CHECK(picked(inspector, kMiddle) == "pane");
  scene.objects[2].visible = false;
  CHECK(std::ranges::equal(through.pixels(), Renderer().render(scene).pixels()));
}

TEST_CASE("a clear sheet changes neither what is blended around it nor the fog") {
  Scene scene = pane_before_an_edge(clear_glass());
  scene.objects[1].material = unlit({0.1, 0.4, 0.8});
  Object veil = square("veil", {1, 0, 0}, {0, 0, 0}, 3);
  veil.material = unlit({1, 0, 0}, 0.5F);
  SUBCASE("a veil that passes through it") { veil.rotation.y = 30; }
  SUBCASE("a decal on it") { veil.raster.depth_bias = {.constant = -64}; }
  SUBCASE("a veil behind it that tests no depth") {
    veil.position.z = -1;
    veil.depth = DepthMode::none;
  }
  SUBCASE("fog") {
    veil.visible = false;
    scene.fog = {.color = {0.5, 0.5, 0.2}, .density = 0.1};
  }
  scene.objects.push_back(veil);
  const Image through = Renderer().render(scene);
  scene.objects[2].visible = false;
  CHECK(compare_images(through, Renderer().render(scene)).max_difference < 1.5);
}

TEST_CASE("a slanted slab shifts what is behind it as Snell's law says, by its thickness times its scale") {
  for (const float ior : {1.0F, 1.33F, 2.4F}) {
    CAPTURE(ior);
    Material material = clear_glass();
    material.ior = ior;
    material.thickness = 0.25F;
    Scene scene = pane_before_an_edge(material);
    scene.objects.back().rotation = {0, 45, 0};
    const double shift = 2 * std::sin(pi / 4 - std::asin(std::sin(pi / 4) / ior));
    CHECK(std::abs(bright_width(Renderer().render(scene)) - (2 - shift)) < 0.01);
  }
}

TEST_CASE("a volume absorbs as Beer's law says, and the base colour tints") {
  Material material = clear_glass();
  material.color = {1, 1, 0.5};
  material.thickness = 0.25F;
  material.attenuation_color = {0.5, 0.8, 1};
  material.attenuation_distance = 1;
  const Rgba8 pixel = Renderer().render(pane_before_an_edge(material)).at(24, 16);
  const Color seen = srgb(pixel.r / 255.0, pixel.g / 255.0, pixel.b / 255.0);
  CHECK(glm::distance(seen, Color(0.25, 0.64, 0.5)) < 0.01);
}

TEST_CASE("rougher glass spreads an edge further, and keeps its light") {
  double previous = 0;
  for (const float roughness : {0.6F, 0.7F, 0.8F}) {
    Material material = clear_glass();
    material.roughness = roughness;
    const Image picture = Renderer().render(pane_before_an_edge(material));
    CHECK(linear_red(picture.at(14, 16)) > previous + 0.02);
    CHECK(std::abs(bright_width(picture) - 2) < 0.02);
    previous = linear_red(picture.at(14, 16));
  }
}

TEST_CASE("on a transparent background, glass over a white page looks as it does on a white background") {
  for (const int samples : {1, 4}) {
    Material material = clear_glass();
    material.color = {0.9, 0.6, 0.3};
    Scene scene = pane_before_an_edge(material);
    scene.objects[1].visible = false;
    scene.image.samples = samples;
    scene.image.background.reset();
    const Image picture = Renderer().render(scene);
    CHECK(picture.at(8, 16) == Rgba8{0, 0, 0, 255});
    const Rgba8 pixel = picture.at(24, 16);
    CHECK(pixel.a < 200);
    const Color on_white =
        glm::mix(Color(1), srgb(pixel.r / 255.0, pixel.g / 255.0, pixel.b / 255.0), pixel.a / 255.0F);
    CHECK(glm::distance(on_white, material.color) < 0.015);
  }
}

TEST_CASE("clear glass casts no shadow, and glass that is mostly opaque does") {
  for (const float transmission : {0.3F, 0.9F}) {
    Material material = clear_glass();
    material.transmission = transmission;
    Scene scene = flat_scene({shape(Shape::quad, "floor", {0, 0, 0}, 8), shape(Shape::quad, "pane", {1.5, 0, 1.5})});
    scene.objects[1].material = std::make_shared<Material>(material);
    scene.lights = {Light{.direction = {-1, 0, -1}, .shadows = Shadows{.size = 64}}};
    CHECK((Renderer().render(scene).at(16, 16).r > 100) == (transmission > 0.5F));
  }
}

}  // namespace
}  // namespace tessera::test
