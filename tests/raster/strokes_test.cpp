// Lines and points, against geometry.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "twin/random_pass.hpp"

namespace tessera::twin {
namespace {

constexpr int kStrokeSide = 48;

glm::dvec2 on_picture(const Lens& lens, const glm::dvec3& view) {
  return glm::dvec2(lens.cx, lens.cy) +
         glm::dvec2(view.x * lens.fx, view.y * lens.fy) / (lens.perspective ? view.z : 1);
}

Lens stroke_lens(Random& random) {
  Lens lens = pinhole(kStrokeSide, kStrokeSide, 20);
  lens.perspective = random.chance(0.7);
  lens.near = random.among({1e-6, 1.0});
  lens.far = random.among({1e6, 3.0});
  return lens;
}

glm::dvec3 stroke_corner(Random& random) {
  const double reach = random.among({1.0, 2.5, 2.5, 3000.0});
  return glm::vec3(random.vector(-reach, reach) + glm::dvec3(0, 0, 2));
}

// How far inside a line's parallelogram `point` is, in pixels; negative is outside.
double depth_in_line(const Lens& lens, glm::dvec3 a, glm::dvec3 b, double width, glm::dvec2 point) {
  const auto between_planes = [&](const glm::dvec3& end) {
    return glm::mix(a, b, (std::clamp(end.z, lens.near, lens.far) - a.z) / (b.z - a.z));
  };
  if (std::max(a.z, b.z) < lens.near || std::min(a.z, b.z) > lens.far) return -1;
  const glm::dvec2 from = on_picture(lens, between_planes(a));
  const glm::dvec2 to = on_picture(lens, between_planes(b));
  const int major = std::abs(to.y - from.y) > std::abs(to.x - from.x) ? 1 : 0;
  const glm::dvec2 beside = glm::mix(from, to, (point[major] - from[major]) / (to[major] - from[major]));
  return std::min({point[major] - std::min(from[major], to[major]), std::max(from[major], to[major]) - point[major],
                   width / 2 - std::abs(point[1 - major] - beside[1 - major])});
}

double depth_in_point(const Lens& lens, const glm::dvec3& center, double size, glm::dvec2 point) {
  const glm::dvec2 offset = glm::abs(point - on_picture(lens, center));
  return center.z < lens.near || center.z > lens.far ? -1 : size / 2 - std::max(offset.x, offset.y);
}

// Checks each pixel that snapping cannot sway, and returns how many are covered.
int check_stroke_coverage(const Pass& pass, const std::function<double(glm::dvec2)>& depth_inside) {
  const Output output = run(pass);
  int faults = 0;
  int covered = 0;
  for (int y = 0; y < pass.height; ++y) {
    for (int x = 0; x < pass.width; ++x) {
      const double inside = depth_inside({x + 0.5, y + 0.5});
      if (std::abs(inside) > 2.0 / 256 && output.covers(x, y) != (inside > 0)) ++faults;
      if (inside > 0) ++covered;
    }
  }
  CHECK(faults == 0);
  return covered;
}

}  // namespace

TEST_CASE("a line is as wide as asked along its shorter axis, and ends at the planes") {
  int covered = 0;
  for (int seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Lens lens = stroke_lens(random);
    const std::vector ends{stroke_corner(random), stroke_corner(random)};
    const float width = random.among({0.5F, 1.0F, 3.0F, 70.5F});
    PassBuilder built(kStrokeSide, kStrokeSide, lens);
    Geometry& geometry = built.add(primitives(ends, Topology::lines)).geometry;
    geometry.line_width = width;
    geometry.cull = random.among({Cull::back, Cull::front});
    covered += check_stroke_coverage(built.pass,
                                     [&](glm::dvec2 at) { return depth_in_line(lens, ends[0], ends[1], width, at); });
  }
  CHECK(covered > 5000);
}

TEST_CASE("a point is a square, even if its centre is outside the picture") {
  int covered = 0;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Lens lens = stroke_lens(random);
    const glm::dvec3 center = stroke_corner(random);
    const float size = random.among({1.0F, 2.0F, 6.5F, 90.0F});
    PassBuilder built(kStrokeSide, kStrokeSide, lens);
    built.add(primitives({center}, Topology::points)).geometry.point_size = size;
    covered += check_stroke_coverage(built.pass, [&](glm::dvec2 at) { return depth_in_point(lens, center, size, at); });
  }
  CHECK(covered > 5000);
}

TEST_CASE("wireframe and point fill draw a triangle's own edges and corners, unless it is culled") {
  int covered = 0;
  for (int seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Lens lens = stroke_lens(random);
    const std::vector v{stroke_corner(random), stroke_corner(random), stroke_corner(random)};
    PassBuilder built(kStrokeSide, kStrokeSide, lens);
    Geometry& geometry = built.add(primitives(v)).geometry;
    geometry.fill = random.among({Fill::wireframe, Fill::point});
    geometry.cull = random.among({Cull::none, Cull::back, Cull::front});
    geometry.line_width = geometry.point_size = 3;
    const glm::dvec3 sight = lens.perspective ? v[0] : glm::dvec3(0, 0, 1);
    const bool faces_camera = glm::dot(glm::cross(v[1] - v[0], v[2] - v[0]), sight) < 0;
    covered += check_stroke_coverage(built.pass, [&](glm::dvec2 at) {
      double deepest = -1;
      for (int k = 0; k < 3 && geometry.cull != (faces_camera ? Cull::front : Cull::back); ++k) {
        deepest = std::max(deepest, geometry.fill == Fill::point ? depth_in_point(lens, v[k], 3, at)
                                                                 : depth_in_line(lens, v[k], v[(k + 1) % 3], 3, at));
      }
      return deepest;
    });
  }
  CHECK(covered > 2000);
}

TEST_CASE("a line of width 1 takes one pixel in each column, also when it runs through pixel centres and borders") {
  for (int rise = -16; rise <= 16; ++rise) {
    CAPTURE(rise);
    PassBuilder built(20, 40);
    built.add(primitives({{1.5, 20, 1}, {17.5, 20 + rise, 1}}, Topology::lines));
    const Output output = run(built.pass);
    for (int x = 0; x < 20; ++x) {
      int count = 0;
      for (int y = 0; y < 40; ++y) count += output.covers(x, y) ? 1 : 0;
      CHECK(count == (x >= 1 && x < 17 ? 1 : 0));
    }
  }
}

}  // namespace tessera::twin
