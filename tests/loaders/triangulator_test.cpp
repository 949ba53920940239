#include "loaders/triangulator.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "support/mesh_checks.hpp"

namespace tessera::test {
namespace {

using Outline = std::vector<glm::dvec2>;

std::vector<uint32_t> cut_outline(const std::vector<glm::dvec3>& positions, Triangulator& triangulator) {
  std::vector<uint32_t> polygon(positions.size());
  std::iota(polygon.begin(), polygon.end(), 0);
  const std::span<const uint32_t> corners = triangulator.cut(polygon, positions);
  REQUIRE(corners.size() == 3 * (positions.size() - 2));
  return {corners.begin(), corners.end()};
}

// Triangles that share an outline's edges cover it exactly once just when none of them is turned over, and then their
// areas add up to its own.
void check_covered(const Outline& outline, const glm::dvec3& across = {1, 0, 0}, const glm::dvec3& up = {0, 1, 0},
                   const glm::dvec3& origin = {0, 0, 0}) {
  std::vector<glm::dvec3> positions;
  double expected = 0, covered = 0;
  for (size_t i = 0; i < outline.size(); ++i) {
    positions.push_back(origin + across * outline[i].x + up * outline[i].y);
    expected += turn_of(outline[0], outline[i], outline[(i + 1) % outline.size()]);
  }
  Triangulator triangulator;
  const std::vector<uint32_t> corners = cut_outline(positions, triangulator);
  for (size_t i = 0; i < corners.size(); i += 3) {
    covered += std::abs(turn_of(outline[corners[i]], outline[corners[i + 1]], outline[corners[i + 2]]));
  }
  REQUIRE_FALSE(triangulator.gave_up());
  REQUIRE(covered == doctest::Approx(std::abs(expected)).epsilon(1e-9));
}

void check_covered_from_every_corner(Outline outline) {
  for (int way = 0; way < 2; ++way) {
    for (size_t i = 0; i < outline.size(); ++i) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      check_covered(outline);
      check_covered(outline, {0, 0, -1}, {1, 0, 0}, {-10, 4e6, 7});
      check_covered(outline, {0.36, 0.48, 0.8}, {0.8, -0.6, 0}, {512345.1, 130.7, 4212345.3});
    }
    std::reverse(outline.begin(), outline.end());
  }
}

glm::dvec2 polar(double radius, double angle) { return {radius * std::cos(angle), radius * std::sin(angle)}; }

Outline random_star(size_t count, std::mt19937& random) {
  Outline star;
  for (size_t i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(count);
    star.push_back(polar(1 + static_cast<double>(random() % 1000), angle));
  }
  return star;
}

}  // namespace

TEST_CASE("a convex polygon is a fan from its first corner") {
  Triangulator triangulator;
  CHECK(cut_outline({{0, 0, 0}, {2, 0, 0}, {3, 0, 1}, {1, 0, 2}, {0, 0, 1}}, triangulator) ==
        std::vector<uint32_t>{0, 1, 2, 0, 2, 3, 0, 3, 4});
}

TEST_CASE("concave polygons are covered exactly, wherever they lie and start") {
  check_covered_from_every_corner({{0, 0}, {4, 2}, {0, 4}, {1, 2}});
  check_covered_from_every_corner({{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}});
  SUBCASE("with corners along straight edges") {
    check_covered_from_every_corner({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}});
  }
  SUBCASE("with repeated corners and a spike") {
    check_covered_from_every_corner({{0, 0}, {0, 0}, {2, 0}, {5, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}});
  }
  SUBCASE("with slits to holes") {
    check_covered_from_every_corner({{0, 0},
                                     {9, 0},
                                     {9, 4},
                                     {8, 3},
                                     {8, 1},
                                     {6, 1},
                                     {6, 3},
                                     {8, 3},
                                     {9, 4},
                                     {0, 4},
                                     {0, 0},
                                     {1, 1},
                                     {1, 3},
                                     {3, 3},
                                     {3, 1},
                                     {1, 1}});
  }
}

TEST_CASE("random stars and skylines are covered exactly") {
  std::mt19937 random(11);
  for (int round = 0; round < 300; ++round) {
    check_covered(random_star(4 + random() % 40, random));
    Outline skyline;
    const int width = 2 + static_cast<int>(random() % 12);
    for (int side : {1, -1}) {
      for (int x = -width; x < width; ++x) {
        const int height = 1 + static_cast<int>(random() % 3);
        skyline.insert(skyline.end(), {glm::dvec2(side * x, side * height), glm::dvec2(side * (x + 1), side * height)});
      }
    }
    check_covered(skyline);
    check_covered(skyline, {0.36, 0.48, 0.8}, {0.8, -0.6, 0}, {0.1, 0.2, 0.3});
  }
}

TEST_CASE("outlines of very many corners are covered exactly") {
  constexpr int kCount = 10'000;
  std::mt19937 random(3);
  check_covered(random_star(kCount, random));
  Outline comb = {{kCount, -1}, {0, -1}}, spiral;
  for (int i = 0; i < kCount; ++i) {
    comb.emplace_back(i, i % 2 * 50);
    const double angle = 0.05 * std::min(i, kCount - 1 - i);
    spiral.push_back(polar(10 + angle + (i < kCount / 2 ? 3 : 0), angle));
  }
  check_covered(comb);
  check_covered(spiral);
}

TEST_CASE("tangled and collapsed polygons still give n - 2 triangles") {
  std::mt19937 random(4);
  for (const uint32_t range : {1, 2, 5, 1000}) {
    for (const size_t count : {4, 5, 9, 50, 2000}) {
      std::vector<glm::dvec3> positions(count);
      for (glm::dvec3& position : positions) position = {random() % range, random() % range, random() % range};
      Triangulator triangulator;
      const std::vector<uint32_t> corners = cut_outline(positions, triangulator);
      CHECK(*std::max_element(corners.begin(), corners.end()) == count - 1);
    }
  }
}

}  // namespace tessera::test
