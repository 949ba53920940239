// Which samples a triangle covers, against geometry.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "assets/mesh_access.hpp"
#include "image/srgb.hpp"
#include "twin/comparison.hpp"
#include "twin/random_pass.hpp"
#include "twin/surface.hpp"

namespace tessera::twin {
namespace {

// Rows are separated by spaces.
std::string coverage_map(MeshData data, int width, int height) {
  PassBuilder built(width, height);
  built.add(std::move(data));
  const Output output = run(built.pass);
  std::string map;
  for (int y = 0; y < height; ++y) {
    if (y > 0) map += ' ';
    for (int x = 0; x < width; ++x) map += output.covers(x, y) ? '#' : '.';
  }
  return map;
}

// A disc in the XY plane. Each ring is twice as wide as the last, so its triangles run from a pixel to millions.
MeshData jittered_disc(Random& random) {
  constexpr uint32_t kRings = 24, kSectors = 12;
  MeshData data{.positions = {glm::dvec3(0)}};
  const auto vertex = [](uint32_t ring, uint32_t sector) { return 1 + ring * kSectors + sector % kSectors; };
  for (uint32_t ring = 0; ring < kRings; ++ring) {
    for (uint32_t sector = 0; sector < kSectors; ++sector) {
      const double degrees = (sector + random.between(-0.15, 0.15)) * 360 / kSectors;
      const double radius = 0.03 * (1U << ring) * random.between(0.9, 1.1);
      data.positions.emplace_back(placement(glm::dvec3(0), {0, 0, degrees})[0] * radius);
      const uint32_t a = vertex(ring, sector);
      const uint32_t b = vertex(ring, sector + 1);
      if (ring == 0) {
        data.indices.insert(data.indices.end(), {0, a, b});
      } else {
        data.indices.insert(data.indices.end(), {a - kSectors, a, b, b, b - kSectors, a - kSectors});
      }
    }
  }
  return data;
}

struct RayHit {
  double depth;
  bool inside, back_face;
};

// Where the ray through a point of the picture meets a triangle's plane. `inside` heeds the lens's planes too.
RayHit cast_at(const Lens& lens, const glm::dmat3& corners, const glm::dvec2& point) {
  const glm::dvec3 start(lens.perspective ? glm::dvec2(0) : unproject(lens, point), 0);
  const glm::dvec3 ray(lens.perspective ? unproject(lens, point) : glm::dvec2(0), 1);
  const glm::dmat3 system(corners[0] - corners[1], corners[0] - corners[2], ray);
  const glm::dvec3 solved = glm::inverse(system) * (corners[0] - start);
  const bool within_edges = solved.x > 0 && solved.y > 0 && solved.x + solved.y < 1;
  return {solved.z, within_edges && solved.z > lens.near && solved.z<lens.far, glm::determinant(system)> 0};
}

// What the four rays at the corners of a square around a pixel's centre find.
struct RayBundle {
  RayBundle(const Lens& lens, const glm::dmat3& corners, int x, int y, double reach) {
    for (const glm::dvec2 side : {glm::dvec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
      const RayHit hit = cast_at(lens, corners, glm::dvec2(x + 0.5, y + 0.5) + side * reach);
      hits += hit.inside ? 1 : 0;
      nearest = std::min(nearest, hit.depth);
      farthest = std::max(farthest, hit.depth);
      back_face = hit.back_face;
    }
  }

  int hits = 0;
  double nearest = HUGE_VAL, farthest = -HUGE_VAL;
  bool back_face = false;
};

// The pixels at which the disc, which lies in the plane of `corners`, was not added once where the planes allow it.
int count_leaks(const Image& picture, const Lens& lens, const glm::dmat3& corners, uint8_t once) {
  int leaks = 0;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const uint8_t level = picture.at(x, y).r;
      const RayBundle rays(lens, corners, x, y, 0.5);
      const bool wholly_in = rays.nearest > lens.near && rays.farthest < lens.far;
      const bool wholly_out = rays.farthest < lens.near || rays.nearest > lens.far;
      if (level > once || (wholly_in && level != once) || (wholly_out && level != 0)) ++leaks;
    }
  }
  return leaks;
}

}  // namespace

TEST_CASE("a sample on an edge belongs to the triangle on its right, or below it") {
  CHECK(coverage_map(rectangle(0.5, 0.5, 2, 2), 4, 4) == "##.. ##.. .... ....");
  CHECK(coverage_map(primitives({{0.5, 0.5, 1}, {3.5, 0.5, 1}, {0.5, 3.5, 1}}), 4, 4) == "###. ##.. #... ....");
  CHECK(coverage_map(primitives({{0.5, 3.5, 1}, {3.5, 0.5, 1}, {0.5, 0.5, 1}}), 4, 4) == "###. ##.. #... ....");
  CHECK(coverage_map(primitives({{3.5, 3.5, 1}, {3.5, 0.5, 1}, {0.5, 3.5, 1}}), 4, 4) == ".... ..#. .##. ....");
  CHECK(coverage_map(primitives({{0.5, 0.5, 1}, {3.5, 3.5, 1}, {3.5, 0.5, 1}}), 4, 4) == "###. .##. ..#. ....");
  CHECK(coverage_map(primitives({{0.5, 0.5, 1}, {2.5, 2.5, 1}, {3.5, 3.5, 1}}), 4, 4) == ".... .... .... ....");
}

TEST_CASE("vertices snap to the nearest 1/256 of a pixel") {
  CHECK(coverage_map(rectangle(0.5 + 0.49 / 256, 0, 2, 1), 4, 1) == "##..");
  CHECK(coverage_map(rectangle(0.5 + 0.51 / 256, 0, 2, 1), 4, 1) == ".##.");
  CHECK(coverage_map(rectangle(0, 0.5 + 0.49 / 256, 1, 2), 1, 4) == "# # . .");
  CHECK(coverage_map(rectangle(0, 0.5 + 0.51 / 256, 1, 2), 1, 4) == ". # # .");
}

TEST_CASE("four samples lie at (3,1), (7,3), (1,5) and (5,7) eighths of a pixel") {
  PassBuilder built(8, 8);
  built.pass.samples = 4;
  for (int i = 0; i < 64; ++i) built.add(rectangle(i % 8 * 1.125, (i >> 3) * 1.125, 1.0 / 256, 1.0 / 256));
  const Image expected = paint(8, 8, [](int x, int y) {
    const bool sampled = (x == 3 && y == 1) || (x == 7 && y == 3) || (x == 1 && y == 5) || (x == 5 && y == 7);
    const uint8_t level = sampled ? srgb8_from_linear(0.25F) : 0;
    return Rgba8{level, level, level, 255};
  });
  CHECK(run(built.pass).color == expected);
}

TEST_CASE("jittered meshes that cross the planes and the guard band cover each sample once") {
  PassRunner runner = plain_runner();
  for (int seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const glm::ivec2 size = seed % 12 == 0 ? glm::ivec2(16384, 3) : glm::ivec2(131, 77);
    Lens lens = pinhole(size.x, size.y, size.x * random.among({1.0, 1.0, 400.0}));
    lens.perspective = random.chance(0.8);
    lens.near = random.among({0.0, 0.01, 1.8, 2.0});
    lens.far = random.among({HUGE_VAL, 1000.0, 2.3});
    const glm::dvec3 degrees = random.vector(-1, 1) * glm::dvec3(35, 35, 180);
    const glm::dmat4 place = placement({0, 0, 2}, degrees, glm::dvec3(random.among({1.0, 30.0})));

    PassBuilder built(size.x, size.y, lens);
    built.pass.samples = seed % 5 < 2 ? 4 : 1;
    Draw& draw = built.add(jittered_disc(random), unlit(Color(0.25F)), place);
    draw.blend = Blend::add;
    draw.depth = DepthMode::none;
    Image picture(size.x, size.y);
    runner.run({built.pass, {.color = &picture}});
    CHECK(count_leaks(picture, lens, {place[3], place[3] + place[0], place[3] + place[1]}, srgb8_from_linear(0.25F)) ==
          0);
  }
}

TEST_CASE("a clipped triangle covers what rays hit, at their depth") {
  constexpr int kWidth = 40, kHeight = 30;
  PassRunner runner = plain_runner();
  int covered = 0;
  for (int seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Lens lens = pinhole(kWidth, kHeight, random.among({20.0, 20.0, 3000.0}));
    lens.perspective = random.chance(0.7);
    lens.near = random.among({0.0, 0.7, 1.9});
    lens.far = random.among({HUGE_VAL, 2.5});
    glm::dmat3 corners;
    for (int k = 0; k < 3; ++k) {
      const double reach = random.among({0.5, 3.0, 3.0, 2000.0});
      corners[k] = glm::vec3(random.vector(-reach, reach) + glm::dvec3(0, 0, 2));
    }
    PassBuilder built(kWidth, kHeight, lens);
    built.add(primitives({corners[0], corners[1], corners[2]}));
    const Output output = run(runner, built.pass);

    int faults = 0;
    for (int i = 0; i < kWidth * kHeight; ++i) {
      const RayBundle rays(lens, corners, i % kWidth, i / kWidth, 1.0 / 256);
      if (rays.hits == 0 && output.visible[i] != Visible{}) ++faults;
      if (rays.hits < 4) continue;
      ++covered;
      const double depth = lens.perspective ? 1 / output.depth[i] : -output.depth[i];
      // An orthographic depth is only as precise as the deepest corner's float.
      const double slack = 1e-5 * depth + (lens.perspective ? 0 : 3e-7 * glm::length(glm::transpose(corners)[2]));
      const bool right_depth = depth > rays.nearest - slack && depth < rays.farthest + slack;
      if (!right_depth || output.visible[i] != Visible{0, 0, 0, rays.back_face}) ++faults;
    }
    CHECK(faults == 0);
  }
  CHECK(covered > 20 * kWidth * kHeight);
}

TEST_CASE("a terrain draws as a mesh of the same triangles") {
  for (const glm::ivec2 grid : {glm::ivec2(2, 2), {9, 3}, {10, 40}, {70, 33}}) {
    CAPTURE(grid.x);
    Random random(grid.x);
    std::vector<float> heights(static_cast<size_t>(grid.x) * grid.y);
    for (float& height : heights) height = random.number(0, 1);
    const auto terrain = make_terrain(heights, grid.x, grid.y, {9, 0.3, 7});
    MeshData data;
    for (uint32_t i = 0; i < 3 * terrain->parts[0].primitive_count; ++i) {
      data.indices.push_back(i);
      data.positions.emplace_back(corner_positions(*terrain, i / 3)[i % 3]);
      data.normals.values.push_back(corner_normals(*terrain, i / 3)[i % 3]);
      data.uvs.values.push_back(corner_uvs(*terrain, i / 3)[i % 3]);
    }
    const Material material{.texture = {.image = make_texture_image(noise(random, 8, 8))}};
    const auto pass_of = [&](std::shared_ptr<const Mesh> mesh) {
      PassBuilder built(120, 90, pinhole(120, 90, 100));
      built.layer().lighting.lights = {{.direction = {0.6, 0.8, 0}}};
      built.add(std::move(mesh), material, placement({0, 1.5, 2}, {200, 25, 0})).geometry.cull = Cull::back;
      return built;
    };
    const Output output = run(pass_of(terrain).pass);
    CHECK(std::ranges::count(output.visible, Visible{}) < 120 * 90 * 2 / 3);
    CHECK(fault_against_twin(pass_of(make_mesh(data)).pass, output, kFilterSlack) == "");
  }
}

}  // namespace tessera::twin
