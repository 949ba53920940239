// Which way skies face, and that they have no seams.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "assets/sky_builder.hpp"
#include "image/srgb.hpp"
#include "twin/random_pass.hpp"
#include "twin/surface.hpp"

namespace tessera::twin {
namespace {

// How the camera turns from looking along -Z to see each face upright: right, left, top, bottom, front and back.
constexpr glm::dvec3 kTurnsToFaces[] = {{0, -90, 0}, {0, 90, 0}, {90, 0, 0}, {-90, 0, 0}, {0, 0, 0}, {0, 180, 0}};

glm::dmat3 world_from_turned_view(const glm::dvec3& degrees) {
  return {placement(glm::dvec3(0), degrees, {1, -1, -1})};
}

Image view_of_sky(std::shared_ptr<const SkyImage> sky, const glm::dvec3& degrees, int side, const Lens& lens) {
  PassBuilder built(side, side);
  built.layer().lighting.sky_from_view = world_from_turned_view(degrees);
  built.add_sky(std::move(sky), lens);
  return run(built.pass).color;
}

// A colour that changes smoothly over all directions.
Rgba8 direction_color(const glm::dvec3& direction) {
  const glm::vec3 color = glm::normalize(direction) * 0.4 + 0.5;
  return {srgb8_from_linear(color.r), srgb8_from_linear(color.g), srgb8_from_linear(color.b), 255};
}

Image paint_directions(const glm::dvec3& degrees, int side, const Lens& lens) {
  const glm::dmat3 world_from_view = world_from_turned_view(degrees);
  return paint(side, side, [&](int x, int y) {
    return direction_color(world_from_view * glm::dvec3(unproject(lens, {x + 0.5, y + 0.5}), 1));
  });
}

int levels_apart(Rgba8 a, Rgba8 b) { return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}); }

std::shared_ptr<const SkyImage> unfolded_sky(const Image& image) {
  ThreadPool threads(1);
  return make_unfolded_sky({SampleGrid::view_of(image)}, threads);
}

// The largest step between neighbours in a view so narrow that a texel spans hundreds of pixels.
int largest_step(const std::shared_ptr<const SkyImage>& sky, const glm::dvec3& degrees) {
  const Image view = view_of_sky(sky, degrees, 8, pinhole(8, 8, 2000));
  int step = 0;
  for (int y = 1; y < 8; ++y) {
    for (int x = 1; x < 8; ++x) {
      const Rgba8 here = view.at(x, y);
      step = std::max({step, levels_apart(here, view.at(x - 1, y)), levels_apart(here, view.at(x, y - 1))});
    }
  }
  return step;
}

}  // namespace

TEST_CASE("a camera turned to a face of a cube sees that image, upright and unmirrored") {
  constexpr int kSide = 6;
  constexpr glm::ivec2 kCells[] = {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
  Random random(1);
  const Image cross = noise(random, 4 * kSide, 3 * kSide);
  std::array<Image, 6> faces;
  for (int i = 0; i < 6; ++i) {
    faces[i] =
        paint(kSide, kSide, [&](int x, int y) { return cross.at(kCells[i].x * kSide + x, kCells[i].y * kSide + y); });
  }
  for (const auto& sky : {make_sky_image(faces), unfolded_sky(cross)}) {
    for (int i = 0; i < 6; ++i) {
      CAPTURE(i);
      CHECK(view_of_sky(sky, kTurnsToFaces[i], kSide, pinhole(kSide, kSide, kSide / 2.0)) == faces[i]);
    }
  }
}

TEST_CASE("a sky painted by direction shows each direction's colour") {
  std::array<Image, 6> faces;
  for (int i = 0; i < 6; ++i) faces[i] = paint_directions(kTurnsToFaces[i], 48, pinhole(48, 48, 24));
  // The middle of a panorama is -Z, with +X to its right.
  const Image panorama = paint(256, 128, [](int x, int y) {
    const double azimuth = (x + 0.5 - 128) * std::numbers::pi / 128;
    const double polar = (y + 0.5) * std::numbers::pi / 128;
    return direction_color(
        {std::sin(azimuth) * std::sin(polar), std::cos(polar), -std::cos(azimuth) * std::sin(polar)});
  });
  Random random(2);
  for (const auto& sky : {make_sky_image(faces), unfolded_sky(panorama)}) {
    for (int view = 0; view < 20; ++view) {
      const glm::dvec3 degrees = random.vector(0, 360);
      const Lens lens{.fx = 12, .fy = 15, .cx = 14, .cy = 17};
      const Image seen = view_of_sky(sky, degrees, 32, lens);
      const Image expected = paint_directions(degrees, 32, lens);
      CHECK(std::ranges::equal(seen.pixels(), expected.pixels(),
                               [](Rgba8 a, Rgba8 b) { return levels_apart(a, b) <= 1; }));
    }
  }
}

TEST_CASE("a cube has no seam at its edges and corners, nor a panorama at its back") {
  Random random(3);
  const auto cube = unfolded_sky(noise(random, 8, 6));
  const double corner = std::atan(std::sqrt(0.5)) * 180 / std::numbers::pi;
  for (int quarter = 0; quarter < 4; ++quarter) {
    for (const double up : {-1.0, 1.0}) {
      CHECK(largest_step(cube, {up * 45, quarter * 90, 0}) <= 2);
      CHECK(largest_step(cube, {up * 20, quarter * 90 + 45, 0}) <= 2);
      CHECK(largest_step(cube, {up * corner, quarter * 90 + 45, 0}) <= 2);
    }
  }
  const auto panorama = unfolded_sky(noise(random, 8, 4));
  for (const double elevation : {-50, 0, 30}) CHECK(largest_step(panorama, {elevation, 180, 0}) <= 2);
}

}  // namespace tessera::twin
