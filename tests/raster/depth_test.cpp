// Depth modes, bias and clamp, against OpenGL's definitions.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "twin/pass_builder.hpp"

namespace tessera::twin {
namespace {

constexpr int kDepthSide = 16;

// A triangle that leans back to the right and upward. The picture's middle sees its inside, or one of its edges.
std::vector<double> view_depths(const Lens& lens, DepthBias bias, Fill fill = Fill::solid) {
  PassBuilder built(kDepthSide, kDepthSide, lens);
  Geometry& geometry = built.add(primitives({{-2, -0.2, 3}, {2, 0.2, 5}, {0, 2, 3.5}})).geometry;
  geometry.depth_bias = bias;
  geometry.fill = fill;
  geometry.line_width = 4;
  std::vector<double> depths;
  for (const double key : run(built.pass).depth) depths.push_back(lens.perspective ? 1 / key : -key);
  return depths;
}

double window_depth(const Lens& lens, double z) {
  if (!lens.perspective) return (z - lens.near) / (lens.far - lens.near);
  return lens.far * (z - lens.near) / (z * (lens.far - lens.near));
}

constexpr int kOnTheEdge = 9 * kDepthSide + 8;

}  // namespace

TEST_CASE("each depth mode tests and writes as its name says, and ties go to the later draw") {
  struct Case {
    DepthMode mode;
    bool tests, writes;
  };
  for (const Case& one : {Case{DepthMode::use, true, true},
                          {DepthMode::fill, false, true},
                          {DepthMode::test, true, false},
                          {DepthMode::none, false, false}}) {
    for (const Blend blend : {Blend::none, Blend::alpha}) {
      for (const float depth : {1.0F, 2.0F, 3.0F}) {
        PassBuilder built(1, 1);
        built.add(rectangle(0, 0, 1, 1, 2), unlit({1, 0, 0}));
        Draw& draw = built.add(rectangle(0, 0, 1, 1, depth), unlit({0, 1, 0}));
        draw.depth = one.mode;
        draw.blend = blend;
        const Output output = run(built.pass);
        const bool passes = !one.tests || depth <= 2;
        CHECK(output.color.at(0, 0) == (passes ? Rgba8{0, 255, 0, 255} : Rgba8{255, 0, 0, 255}));
        CHECK(output.visible[0].draw == (passes ? 1 : 0));
        CHECK(-output.depth[0] == (passes && one.writes ? depth : 2));
      }
    }
  }
}

TEST_CASE("with both planes, a depth bias is OpenGL's polygon offset, for wireframes too") {
  for (const bool perspective : {true, false}) {
    const Lens lens{perspective, 8, 8, 8, 8, 1, 20, true};
    const std::vector<double> plain = view_depths(lens, {});
    const auto change = [&](int step) {
      return std::abs(window_depth(lens, plain[kOnTheEdge + step]) - window_depth(lens, plain[kOnTheEdge]));
    };
    const double slope = std::max(change(1), change(kDepthSide));
    for (const Fill fill : {Fill::solid, Fill::wireframe}) {
      for (const DepthBias bias : {DepthBias{5000, 0}, {-5000, 0}, {0, -2}, {3000, 1.5F}}) {
        INFO("perspective ", perspective, ", bias ", bias.constant, " ", bias.slope);
        const double moved = window_depth(lens, view_depths(lens, bias, fill)[kOnTheEdge]) -
                             window_depth(lens, view_depths(lens, {}, fill)[kOnTheEdge]);
        CHECK(std::abs(moved / (bias.constant * 0x1p-24 + bias.slope * slope) - 1) < 0.002);
      }
    }
  }
}

TEST_CASE("without both planes, a unit of constant bias is 2^-24 of the view depth") {
  for (const bool perspective : {true, false}) {
    const Lens lens{perspective, 8, 8, 8, 8};
    for (const float constant : {-8000.0F, 8000.0F}) {
      const double ratio = view_depths(lens, {constant, 0})[kOnTheEdge] / view_depths(lens, {})[kOnTheEdge];
      CHECK(std::abs((ratio - 1) * 0x1p24 - constant) < 8);
    }
  }
}

TEST_CASE("a small constant bias lifts a decal off the slanted floor that it lies in") {
  constexpr Lens kLens{.fx = 290, .fy = 290, .cx = 160, .cy = 120, .near = 0.5, .far = 50, .has_both_planes = true};
  const auto decal_pixels = [&](float bias, bool with_floor) {
    const glm::dmat4 view_from_floor = placement({0.1, 0.2, 4.5}, {-62, 14, 0});
    PassBuilder built(320, 240, kLens);
    built.add(rectangle(-1, -1, 2, 2, 0), unlit(), view_from_floor).geometry.depth_bias.constant = bias;
    if (with_floor) built.add(rectangle(-3, -3, 6, 6, 0), unlit(), view_from_floor);
    return std::ranges::count(run(built.pass).visible, 0U, &Visible::draw);
  };
  REQUIRE(decal_pixels(0, false) > 1000);
  CHECK(decal_pixels(-4, true) == decal_pixels(0, false));
  CHECK(decal_pixels(4, true) == 0);
}

TEST_CASE("a vast floor keeps its depth under the camera") {
  constexpr double kEyeHeight = 1.7, kFocalLength = 32, kMiddle = kDepthSide / 2.0;
  const glm::dmat4 view_from_floor = placement({0, 0, 0}, {50, 0, 10}) * placement({0, kEyeHeight, 0}, {0, 33, 0});
  const glm::dvec3 down(view_from_floor[1]);
  for (const double reach : {1e2, 1e6, 1e9}) {
    CAPTURE(reach);
    const glm::dvec3 across(reach, 0, 0);
    const glm::dvec3 along(0, 0, reach);
    PassBuilder built(kDepthSide, kDepthSide, pinhole(kDepthSide, kDepthSide, kFocalLength));
    built.add(primitives({across, along, -across, -across, -along, across}), unlit(), view_from_floor);
    const Output output = run(built.pass);
    double worst = 0;
    for (int y = 0; y < kDepthSide; ++y) {
      for (int x = 0; x < kDepthSide; ++x) {
        const glm::dvec3 ray((x + 0.5 - kMiddle) / kFocalLength, (y + 0.5 - kMiddle) / kFocalLength, 1);
        const double height = glm::dot(ray, down) / output.depth[output.index(x, y)];
        worst = std::max(worst, std::abs(height - kEyeHeight));
      }
    }
    CHECK(worst < 0.001);
  }
}

TEST_CASE("a depth clamp draws what lies past a plane, at that plane's depth") {
  for (const bool perspective : {true, false}) {
    for (const float depth : {0.25F, 4.0F, 64.0F}) {
      for (const bool clamps : {true, false}) {
        PassBuilder built(1, 1, {perspective, 1, 1, 0.5, 0.5, 2, 8, true});
        built.add(rectangle(-100, -100, 200, 200, depth)).geometry.depth_clamp = clamps;
        const float kept = std::clamp(depth, 2.0F, 8.0F);
        const float key = clamps || kept == depth ? (perspective ? 1 / kept : -kept) : -HUGE_VALF;
        CHECK(run(built.pass).depth[0] == key);
      }
    }
  }
}

}  // namespace tessera::twin
