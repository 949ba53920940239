// Colours on their way through the pipeline: sRGB, blending, splat layers and tone mapping.
#include <doctest/doctest.h>

#include <cmath>
#include <glm/common.hpp>

#include "twin/comparison.hpp"
#include "twin/random_pass.hpp"

namespace tessera::twin {
namespace {

// Each channel takes every value, in a different order.
Rgba8 code_color(int code) {
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(255 - code), static_cast<uint8_t>(code * 77), 255};
}

Color decoded(Rgba8 color) { return srgb(color.r / 255.0, color.g / 255.0, color.b / 255.0); }

Image every_code(int width, int height) {
  return paint(width, height, [](int x, int y) { return code_color((x + 16 * y) % 256); });
}

Rgba8 rounded(const glm::dvec3& linear, double alpha = 1) {
  const auto code = [](double value) { return static_cast<uint8_t>(std::lround(srgb_level(value))); };
  return {code(linear.r), code(linear.g), code(linear.b), static_cast<uint8_t>(std::lround(alpha * 255))};
}

Texture flat_texture(Rgba8 color, TexelKind kind = TexelKind::color) {
  return {.image = make_texture_image(paint(1, 1, [&](int, int) { return color; }), {.kind = kind})};
}

Rgba8 swatch(const Material& material, const Lighting& lighting = {}) {
  PassBuilder built(1, 1);
  built.layer().lighting = lighting;
  built.add(rectangle(0, 0, 1, 1), material);
  return run(built.pass).color.at(0, 0);
}

}  // namespace

TEST_CASE("with four samples, a floor stays lit in pixels whose centres are beyond its horizon") {
  // The horizon is 0.6 of the way down the only row, so two samples of each pixel see the floor.
  PassBuilder built(4, 1, {.fx = 100, .fy = 100, .cx = 2, .cy = 0.6});
  built.pass.samples = 4;
  built.layer().lighting.lights = {{.direction = {0, 1, 0}}};
  built.add(primitives({{-1e5, 1, 1e5}, {0, 1, -1}, {1e5, 1, 1e5}}), Material{});
  CHECK(run(built.pass).color.at(1, 0) == rounded(glm::dvec3(0.5)));
}

TEST_CASE("every sRGB value survives as a material's colour and as a vertex colour") {
  for (const int samples : {1, 4}) {
    for (const bool at_vertices : {false, true}) {
      PassBuilder built(16, 16);
      built.pass.samples = samples;
      for (int code = 0; code < 256; ++code) {
        MeshData data = rectangle(code % 16, code >> 4, 1, 1);
        if (at_vertices) data.colors.values.assign(4, {decoded(code_color(code)), 1});
        built.add(data, unlit(at_vertices ? Color(1) : decoded(code_color(code))));
      }
      CHECK(run(built.pass).color == every_code(16, 16));
    }
  }
}

TEST_CASE("every sRGB value survives as the background") {
  PassRunner runner = plain_runner();
  for (int code = 0; code < 256; ++code) {
    PassBuilder built(1, 1);
    built.pass.background = decoded(code_color(code));
    CHECK(run(runner, built.pass).color.at(0, 0) == code_color(code));
  }
}

TEST_CASE("every sRGB value survives as a texel drawn on a pixel, with each filter and wrap") {
  for (const glm::ivec2 size : {glm::ivec2(16, 16), {37, 23}, {1920, 5}, {3, 1080}}) {
    const Image image = every_code(size.x, size.y);
    Material material = unlit();
    material.texture.image = make_texture_image(image);
    for (const Filter filter : {Filter::nearest, Filter::bilinear, Filter::trilinear}) {
      for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
        INFO("width ", size.x, ", filter ", filter, ", wrap ", wrap);
        material.texture.filter = filter;
        material.texture.wrap_u = material.texture.wrap_v = wrap;
        material.texture.anisotropy = wrap == Wrap::mirror ? 16 : 1;
        PassBuilder built(size.x, size.y);
        built.add(rectangle(0, 0, size.x, size.y), material).blend = wrap == Wrap::clamp ? Blend::alpha : Blend::none;
        CHECK(run(built.pass).color == image);
      }
    }
  }
}

TEST_CASE("blends follow their formulas in linear light, and a transparent picture is written straight") {
  const glm::dvec3 s(0.9, 0.4, 0.1);
  const glm::dvec3 d(0.2, 0.95, 0.6);
  constexpr double kA = 0.4, kUnderA = 0.6;
  const auto over = [&](Blend blend, bool opaque) {
    PassBuilder built(1, 1);
    if (!opaque) built.pass.background.reset();
    Material material = unlit(d);
    material.opacity = opaque ? 1 : kUnderA;
    built.add(rectangle(0, 0, 1, 1), material).blend = Blend::alpha;
    material.color = s;
    material.opacity = kA;
    built.add(rectangle(0, 0, 1, 1), material).blend = blend;
    return run(built.pass).color.at(0, 0);
  };
  CHECK(over(Blend::none, true) == rounded(s));
  CHECK(over(Blend::alpha, true) == rounded(s * kA + d * (1 - kA)));
  CHECK(over(Blend::add, true) == rounded(glm::min(d + s * kA, 1.0)));
  CHECK(over(Blend::multiply, true) == rounded(d * (1 - kA + s * kA)));

  constexpr double kBoth = kA + kUnderA * (1 - kA);
  CHECK(over(Blend::none, false) == rounded(s));
  CHECK(over(Blend::alpha, false) == rounded((s * kA + d * kUnderA * (1 - kA)) / kBoth, kBoth));
  CHECK(over(Blend::add, false) == rounded((s * kA + d * kUnderA) / kBoth, kBoth));
  CHECK(over(Blend::multiply, false) == rounded(d * (1 - kA + s * kA), kUnderA));
}

TEST_CASE("a partly covered pixel on a transparent background has no dark fringe") {
  PassBuilder built(2, 1);
  built.pass.samples = 4;
  built.pass.background.reset();
  built.add(rectangle(0, 0, 0.25, 1), unlit(decoded({200, 100, 50})));
  const Image picture = run(built.pass).color;
  CHECK(picture.at(0, 0) == Rgba8{200, 100, 50, 64});
  CHECK(picture.at(1, 0) == Rgba8{});
}

TEST_CASE("a cut-out keeps an alpha that equals its cutoff, all over a slanted triangle") {
  for (const float opacity : {0.5F, 1.0F}) {
    MeshData data = rectangle(-9, -9, 18, 18, 0);
    data.colors.values.assign(4, glm::vec4(1));
    Material material = unlit();
    material.opacity = opacity;
    material.texture = flat_texture({255, 255, 255, 255});
    material.texture.anisotropy = 7;
    PassBuilder built(32, 32, pinhole(32, 32, 40));
    Draw& draw = built.add(data, material, placement({0, 0, 3}, {30, 20, 0}));
    draw.alpha_cutoff = opacity;
    CHECK(run(built.pass).color == paint(32, 32, [](int, int) { return Rgba8{255, 255, 255, 255}; }));
    draw.alpha_cutoff = std::nextafter(opacity, 2.0F);
    CHECK(run(built.pass).visible == std::vector<Visible>(size_t{32} * 32));
  }
}

TEST_CASE("layers are mixed by the splat's channels, normalised") {
  Material material = unlit();
  material.layers = {{flat_texture({255, 0, 0, 255})},
                     {flat_texture({0, 255, 0, 255})},
                     {flat_texture({0, 0, 255, 255})},
                     {flat_texture({255, 255, 0, 255})}};
  material.splat = flat_texture({20, 40, 60, 80}, TexelKind::data);
  CHECK(swatch(material) == rounded({0.5, 0.6, 0.3}));
  material.layers.resize(2);
  CHECK(swatch(material) == rounded({1 / 3.0, 2 / 3.0, 0}));
  material.splat = flat_texture({0, 0, 60, 255}, TexelKind::data);
  CHECK(swatch(material) == Rgba8{255, 0, 0, 255});
}

TEST_CASE("the neutral tone map follows Khronos's formula, from black to far past white") {
  // A white light on dark colours: the toe is gone by 0.08, and up to the knee only 0.04 is taken off.
  const Lighting lighting{.ambient = Color(1), .tone_map = ToneMap::neutral};
  CHECK(swatch({.color = {0.5, 0.3, 0.1}}, lighting) == rounded({0.46, 0.26, 0.06}));
  CHECK(swatch({.color = {0.04, 0.3, 0.1}}, lighting) == rounded({0.01, 0.27, 0.07}));
  CHECK(swatch(unlit(Color(1)), lighting) == Rgba8{255, 255, 255, 255});

  Random random(1);
  for (const float exposure : {0.1F, 1.0F, 3.0F, 40.0F}) {
    MeshData data = rectangle(0, 0, 32, 32);
    for (int k = 0; k < 4; ++k) data.colors.values.emplace_back(k == 0 ? glm::dvec3(0) : random.vector(0, 1), 1);
    PassBuilder built(32, 32);
    built.layer().lighting = lighting;
    built.layer().lighting.exposure = exposure;
    built.add(data, Material{});
    CHECK(fault_against_twin(built.pass, run(built.pass), kFloatSlack) == "");
  }
}

}  // namespace tessera::twin
