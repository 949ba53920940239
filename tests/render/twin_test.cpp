// The pipeline against its slow twin, on seeded random passes.
#include <doctest/doctest.h>

#include <algorithm>
#include <glm/common.hpp>

#include "render/scattered_pixels.hpp"
#include "twin/comparison.hpp"
#include "twin/random_pass.hpp"
#include "twin/rasterizer.hpp"

namespace tessera::twin {
namespace {

// Four tiles, three of them cut short in the middle of a block.
constexpr int kMixWidth = 83, kMixHeight = 70;

void check_random_mixes(Features features, int seeds, double slack) {
  PassRunner runner = plain_runner();
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const PassBuilder built = random_pass(seed, kMixWidth, kMixHeight, features);
    CHECK(fault_against_twin(built.pass, run(runner, built.pass), slack) == "");
  }
}

}  // namespace

TEST_CASE("coverage and depth equal the twin's") {
  PassRunner runner = plain_runner();
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const PassBuilder built = random_pass(seed, kMixWidth, kMixHeight, Features::geometry);
    const Output output = run(runner, built.pass);
    CHECK(coverage_fault(built.pass, output) == "");
    CHECK(std::ranges::count(output.visible, Visible{}) < kMixWidth * kMixHeight - 100);
  }
}

TEST_CASE("coverage and depth equal the twin's at awkward sizes") {
  for (const glm::ivec2 size : {glm::ivec2(1, 1), {3, 8}, {533, 401}, {16384, 3}, {2, 16384}}) {
    CAPTURE(size.x);
    const PassBuilder built = random_pass(size.x, size.x, size.y, Features::geometry);
    CHECK(coverage_fault(built.pass, run(built.pass)) == "");
  }
}

TEST_CASE("triangles of all sizes whose edges run through samples have the twin's coverage") {
  PassRunner runner = plain_runner();
  Random random(1);
  for (const double size : {1.5, 4.0, 20.0, 90.0, 28000.0}) {
    CAPTURE(size);
    std::vector<glm::dvec3> corners;
    for (int i = 0; i < 6 + 1500 / size; ++i) {
      const glm::dvec3 center = random.vector(0, kMixWidth);
      for (int k = 0; k < 3; ++k) corners.push_back(glm::floor(center * 2.0 + random.vector(-size, size)) / 2.0);
    }
    PassBuilder built(kMixWidth, kMixHeight, {.perspective = false, .near = -20000});
    built.add(primitives(corners));
    CHECK(coverage_fault(built.pass, run(runner, built.pass)) == "");
  }
}

TEST_CASE("lights, blends and cut-outs give the twin's colours") {
  check_random_mixes(Features::shading, 24, kFloatSlack);
}

TEST_CASE("textures and skies give the twin's colours") { check_random_mixes(Features::textures, 24, kFilterSlack); }

TEST_CASE("pbr, normal maps and fog give the twin's colours") {
  check_random_mixes(Features::materials, 24, kFilterSlack);
}

TEST_CASE("large triangles that hide and pierce one another leave the twin's coverage") {
  // Whole blocks are skipped behind them, which must heed each depth mode, cut-out and layer.
  PassRunner runner = plain_runner();
  for (int seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    PassBuilder built(kMixWidth, 37, pinhole(kMixWidth, 37, 90));
    built.pass.samples = seed % 4 == 0 ? 4 : 1;
    for (int i = 0; i < 8; ++i) {
      if (random.chance(0.1)) built.add_layer(built.layer().lens);
      const glm::dmat4 place = placement({0, 0, random.between(2.5, 3.5)}, glm::dvec3(0), {1, 1, 0.2});
      Draw& draw = built.add(random_primitives(random, 3, 7), unlit(), place);
      randomize_state(random, Features::shading, draw);
    }
    CHECK(fault_against_twin(built.pass, run(runner, built.pass), kFloatSlack) == "");
  }
}

TEST_CASE("a tile may see many more triangles than it has handles for") {
  // No draw tests depth, so each triangle that covers a sample takes a handle. A tile has 16384 for each sample.
  for (const int samples : {1, 4}) {
    CAPTURE(samples);
    Random random(samples);
    PassBuilder built(40, 40, {.perspective = false, .fx = 25, .fy = 25, .cx = 20, .cy = 20, .near = -2});
    built.pass.samples = samples;
    built.add_sky(make_sky_image({noise(random, 1, 1), noise(random, 1, 1), noise(random, 1, 1), noise(random, 1, 1),
                                  noise(random, 1, 1), noise(random, 1, 1)}),
                  pinhole(40, 40, 40));
    // Early triangles that stay in view must come through the renumbering.
    built.add(random_primitives(random, 30, 0.5), unlit(), placement({0.7, 0, 0})).depth = DepthMode::fill;
    const auto crowd = make_mesh(random_primitives(random, 5000, 0.16));
    for (int i = 0; i <= 2 * samples; ++i) {
      Material material = unlit(random.vector(0, 1));
      material.vertex_colors = false;
      Draw& draw = built.add(crowd, material, placement({-0.3, 0, 0}, {0, 0, 90 * i}, {0.6, 0.6, 1}));
      draw.depth = DepthMode::fill;
      draw.geometry.fill = Fill::point;
      draw.geometry.point_size = 1;
      draw.alpha_cutoff = i % 3 == 2 ? 0.5F : 0;
    }
    CHECK(fault_against_twin(built.pass, run(built.pass), kFilterSlack) == "");
  }
}

TEST_CASE("many lamps of short range give the twin's colours") {
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    PassBuilder built(150, 90, seed % 2 == 0 ? pinhole(150, 90, 70) : Lens{false, 25, 25, 75, 45});
    built.pass.samples = seed < 4 ? 1 : 4;
    for (int i = 0; i < 40; ++i) {
      const glm::dvec3 place = random.vector(-1, 1) * glm::dvec3(4, 2.5, 0.6) + glm::dvec3(0, 0, 2.6);
      built.layer().lighting.lights.push_back({.type = LightType::point,
                                               .color = Color(random.vector(0, 0.2)),
                                               .position = place,
                                               .inverse_range_squared = random.number(0.7, 6)});
    }
    built.add(rectangle(-4, -3, 8, 6, 0), {.specular = Color(0.3F), .shininess = 8}, placement({0, 0, 3}, {10, 5, 0}));
    const Output output = run(built.pass);
    CHECK(fault_against_twin(built.pass, output, kFloatSlack) == "");
    CHECK(std::ranges::count_if(output.color.pixels(), [](Rgba8 pixel) { return pixel.r > 30; }) > 500);
  }
}

TEST_CASE("long thin triangles and lines across many tiles have the twin's coverage") {
  Random random(3);
  std::vector<glm::dvec3> corners;
  for (int i = 0; i < 40; ++i) {
    const glm::dvec3 start = random.vector(-50, 400);
    corners.insert(corners.end(), {start, start + random.vector(-3, 3), random.vector(-50, 400)});
  }
  for (const Fill fill : {Fill::solid, Fill::wireframe}) {
    PassBuilder built(350, 330, {.perspective = false, .near = -100});
    Draw& draw = built.add(primitives(corners));
    draw.geometry.fill = fill;
    draw.geometry.line_width = 9;
    CHECK(coverage_fault(built.pass, run(built.pass)) == "");
  }
}

TEST_CASE("a trace has the twin's fragments, and ends as the picture does") {
  using Fate = TracedFragment::Fate;
  PassRunner runner = plain_runner();
  for (int seed = 0; seed < 12; ++seed) {
    PassBuilder built = random_pass(seed, kMixWidth, kMixHeight, Features::materials);
    built.pass.samples = 1;
    const Output output = run(runner, built.pass);
    Random random(seed);
    for (int i = 0; i < 25; ++i) {
      const glm::ivec2 at{random.below(kMixWidth), random.below(kMixHeight)};
      INFO("seed ", seed, ", pixel ", at.x, " ", at.y);
      const std::vector<TracedFragment> trace = trace_at(runner, built.pass, kEveryDraw, at);
      const auto is_primitive = [](const TracedFragment& one) { return one.source.draw != Visible::kSky; };
      CHECK(std::ranges::count_if(trace, is_primitive) == draw(built.pass, 1, {at.x, at.y, 1, 1})[0].fragments);
      if (!trace.empty()) CHECK(trace.back().color_after == output.color.at(at.x, at.y));

      // What shows is the last fragment drawn, or one blended after it.
      const Visible& shown = output.visible[output.index(at.x, at.y)];
      const auto last = std::find_if(trace.rbegin(), trace.rend(), [&](const TracedFragment& one) {
        return one.fate == Fate::drawn || (one.fate == Fate::blended && one.source == shown);
      });
      const Visible traced = last == trace.rend() ? Visible{} : last->source;
      CHECK((traced.is_a_draw() ? traced : Visible{traced.draw}) == shown);
    }
  }
}

}  // namespace tessera::twin
