#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "assets/mesh_access.hpp"
#include "assets/mesh_builder.hpp"
#include "support/mesh_checks.hpp"

namespace tessera::test {
namespace {

// Two unit squares that meet along the Z axis, the second bent down by `degrees`.
MeshData bent_sheet(double degrees) {
  const double x = std::cos(degrees * std::numbers::pi / 180), y = -std::sin(degrees * std::numbers::pi / 180);
  return {.positions = {{-1, 0, 0}, {-1, 0, 1}, {0, 0, 0}, {0, 0, 1}, {x, y, 0}, {x, y, 1}},
          .indices = {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5}};
}

MeshData unwelded(const MeshData& data) {
  MeshData soup{.positions = corners_in(data)};
  for (uint32_t i = 0; i < soup.positions.size(); ++i) soup.indices.push_back(i);
  return soup;
}

bool is_creased(const Mesh& sheet) { return corner_normals(sheet, 1)[0] != corner_normals(sheet, 2)[0]; }

uint32_t primitives_in(const Mesh& mesh) {
  return mesh.parts.back().first_primitive + mesh.parts.back().primitive_count;
}

void check_meshlets_are_tight(const Mesh& mesh) {
  uint32_t next = 0;
  for (const MeshPart& part : mesh.parts) {
    for (uint32_t meshlet = 0; meshlet < part.meshlet_count(); ++meshlet) {
      const PrimitiveRange range = meshlet_primitives(mesh, part, meshlet);
      REQUIRE(range.begin == next);
      Box bounds;
      for (; next < range.end; ++next) {
        for (const glm::vec3& corner : corner_positions(mesh, next)) bounds.add(corner);
      }
      REQUIRE(bounds.low == mesh.meshlet_bounds.at(part.first_meshlet + meshlet).low);
      REQUIRE(bounds.high == mesh.meshlet_bounds.at(part.first_meshlet + meshlet).high);
    }
  }
  CHECK(next == primitives_in(mesh));
}

// Checks that the mesh is closed and that its normals point out, and returns its volume.
double closed_volume(const Mesh& mesh) {
  std::map<std::array<float, 6>, int> edges;
  double volume = 0;
  for (uint32_t p = 0; p < primitives_in(mesh); ++p) {
    const auto corners = corner_positions(mesh, p);
    const glm::vec3 face = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    volume += glm::dot(corners[0], face) / 6;
    for (int k = 0; k < 3; ++k) {
      const glm::vec3 a = corners[k], b = corners[(k + 1) % 3];
      ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
      --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
      if (face != glm::vec3(0)) REQUIRE(glm::dot(corner_normals(mesh, p)[k], face) > 0);
    }
  }
  CHECK(std::all_of(edges.begin(), edges.end(), [](const auto& edge) { return edge.second == 0; }));
  return volume;
}

}  // namespace

TEST_CASE("parts follow the materials, and triangles keep the file's numbers") {
  MeshData data = bent_sheet(0);
  data.indices.insert(data.indices.begin() + 3, {0, 5, 4});
  data.sections = {{Topology::triangles, 3, 1, 0}, {Topology::lines, 2, 1, 0},      {Topology::points, 1, -1, 1},
                   {Topology::triangles, 3, 0, 1}, {Topology::triangles, 3, -1, 0}, {Topology::triangles, 3, 1, 1}};
  data.materials = {{"first", {}}, {"second", {}}};
  data.nodes = {"left", "right"};
  const auto mesh = make_mesh(data);
  std::vector<std::string> names;
  for (const MeshPart& part : mesh->parts) names.push_back(part.name);
  CHECK(names == std::vector<std::string>{"", "", "first", "second", "second"});
  CHECK(mesh->parts[0].material == nullptr);
  CHECK(mesh->parts[3].material == mesh->parts[4].material);
  std::vector<int> triangles;
  for (uint32_t p = 0; p < primitives_in(*mesh); ++p) triangles.push_back(source_of(*mesh, p).triangle);
  CHECK(triangles == std::vector{2, -1, 1, 0, 3, -1});
  CHECK(corner_positions(*mesh, 5) == std::array<glm::vec3, 3>{{{-1, 0, 0}, {1, 0, 1}, {1, 0, 1}}});
  CHECK(corner_normals(*mesh, 5)[0] == glm::vec3(0));
  CHECK(corner_normals(*mesh, 4)[0] == glm::vec3(0, 1, 0));
  check_meshlets_are_tight(*mesh);

  const auto subset = make_mesh(data, {.node = "r*"});
  CHECK(primitives_in(*subset) == 3);
  CHECK(source_of(*subset, 2).triangle == 3);
  CHECK(subset->nodes[source_of(*subset, 2).node] == "right");
  CHECK_REFUSED(make_mesh(data, {.node = "top"}), R"(no node matches "top"; the model has "left" and "right")");
}

TEST_CASE("a mesh of one node has the whole model's values, and none that it doesn't use") {
  // Node 0 has triangles at both ends of the model's lists, and each other node has one between them.
  constexpr uint32_t kTriangles = 300;
  MeshData data;
  for (uint32_t i = 0; i < kTriangles; ++i) {
    const int node = i + 1 < kTriangles ? static_cast<int>(i) : 0;
    data.positions.insert(data.positions.end(), {{i, 0, 0}, {i, 1, 0}, {i, i, 1}});
    data.indices.insert(data.indices.end(), {3 * i, 3 * i + 1, 3 * i + 2});
    data.colors.values.insert(data.colors.values.end(), 3, glm::vec4(static_cast<float>(i)));
    data.uvs.values.emplace_back(i, 0);
    data.uvs.indices.insert(data.uvs.indices.end(), 3, kTriangles - 1 - i);
    data.sections.push_back({Topology::triangles, 3, static_cast<int>(i), node});
    data.materials.push_back({std::to_string(i), {}});
    data.nodes.push_back("n" + std::to_string(i));
  }
  const auto whole = make_mesh(data);
  const std::map<std::string, uint32_t> counts = {{"n0", 2}, {"n1", 1}, {"n1?", 10}, {"n2[34]5", 2}, {"*99", 2}};
  for (const auto& glob_and_count : counts) {
    const auto mesh = make_mesh(data, {.node = glob_and_count.first});
    REQUIRE(primitives_in(*mesh) == glob_and_count.second);
    CHECK(mesh->nodes.size() == kTriangles);
    CHECK(mesh->colors.values.size() <= 9 * glob_and_count.second);
    for (uint32_t p = 0; p < glob_and_count.second; ++p) {
      const auto in_whole = static_cast<uint32_t>(source_of(*mesh, p).triangle);
      CHECK(source_of(*mesh, p).node == source_of(*whole, in_whole).node);
      CHECK(part_of(*mesh, p).name == part_of(*whole, in_whole).name);
      CHECK(corner_positions(*mesh, p) == corner_positions(*whole, in_whole));
      CHECK(corner_normals(*mesh, p) == corner_normals(*whole, in_whole));
      CHECK(corner_uvs(*mesh, p) == corner_uvs(*whole, in_whole));
      CHECK(mesh->colors.at(p, 1) == whole->colors.at(in_whole, 1));
    }
  }
}

TEST_CASE("a point cloud keeps each point once, in the order of its indices") {
  constexpr uint32_t kPoints = 4000;
  MeshData data{.sections = {{Topology::points, kPoints}}};
  for (uint32_t i = 0; i < kPoints; ++i) {
    data.positions.emplace_back(i, 1, 2);
    data.indices.push_back(kPoints - 1 - i);
  }
  CHECK(size_in_bytes(*make_mesh(data)) < 13 * kPoints);
  for (uint32_t i = 0; i < kPoints; ++i) data.normals.values.emplace_back(0, 0, i % 2 == 0 ? 5 : -5);
  const auto mesh = make_mesh(data);
  const glm::vec3 last(kPoints - 1, 1, 2);
  CHECK(corner_positions(*mesh, 0) == std::array{last, last, last});
  CHECK(corner_normals(*mesh, 0)[2] == glm::vec3(0, 0, -1));
  check_meshlets_are_tight(*mesh);
}

TEST_CASE("edges flatter than 30 degrees are smoothed, whether or not the file shares their vertices") {
  for (const double degrees : {1.0, 29.0, 30.0, 31.0, 90.0}) {
    CHECK(is_creased(*make_mesh(bent_sheet(degrees))) == (degrees >= 30));
    CHECK(is_creased(*make_mesh(unwelded(bent_sheet(degrees)))) == (degrees >= 30));
  }
  CHECK(corner_normals(*make_mesh(bent_sheet(90)), 1)[0] == glm::vec3(0, 1, 0));
}

TEST_CASE("smooth shading weighs faces by area, at any scale, and flat shading doesn't mix them") {
  for (const double scale : {1e-25, 1.0, 1e25}) {
    MeshData data = bent_sheet(90);
    for (glm::dvec3& position : data.positions) position *= scale;
    CHECK(is_near(corner_normals(*make_mesh(data, {.shading = Shading::smooth}), 1)[0],
                  glm::normalize(glm::vec3(1, 2, 0))));
  }
  CHECK(is_creased(*make_mesh(unwelded(bent_sheet(5)), {.shading = Shading::smooth})));
  CHECK(is_creased(*make_mesh(bent_sheet(5), {.shading = Shading::flat})));
}

TEST_CASE("the file's normals come first, then its smoothing groups") {
  MeshData data = bent_sheet(90);
  data.smoothing_groups = {7, 7, 7, 7};
  CHECK_FALSE(is_creased(*make_mesh(data)));
  data = bent_sheet(5);
  data.smoothing_groups = {1, 1, 2, 2};
  CHECK(is_creased(*make_mesh(data)));
  data.smoothing_groups = {0, 0, 0, 0};
  CHECK(is_creased(*make_mesh(data)));

  data.normals.values.assign(6, {0, 0, 3});
  data.normals.values[0].x = NAN;
  const auto mesh = make_mesh(data);
  CHECK(corner_normals(*mesh, 0)[2] == glm::vec3(0, 1, 0));
  CHECK(corner_normals(*mesh, 1)[0] == glm::vec3(0, 0, 1));
}

TEST_CASE("a huge fan and a pile of faces on one edge get their normals") {
  constexpr uint32_t kFaces = 100'000;
  MeshData fan{.positions = {{0, 1, 0}, {0, 0, 0}}}, pile;
  for (uint32_t i = 0; i < kFaces; ++i) {
    const double angle = 2 * std::numbers::pi * i / kFaces;
    fan.positions.emplace_back(std::sin(angle), 0, std::cos(angle));
    fan.indices.insert(fan.indices.end(), {0, 2 + i, 2 + (i + 1) % kFaces});
    pile.indices.insert(pile.indices.end(), {0, 1, 2 + i});
  }
  pile.positions = fan.positions;
  CHECK(is_near(corner_normals(*make_mesh(fan), 9)[0], {0, 1, 0}));
  CHECK(is_near(corner_normals(*make_mesh(pile), 0)[2], {-1, 0, 0}));
}

TEST_CASE("a mesh is the same on any pool") {
  std::mt19937 random(5);
  MeshData data;
  constexpr uint32_t kSide = 110;
  for (uint32_t i = 0; i < kSide * kSide; ++i) {
    data.positions.emplace_back(i % kSide, static_cast<double>(random() % 100) / 150, i / kSide);
    if (i < kSide || i % kSide == 0) continue;
    data.indices.insert(data.indices.end(), {i - kSide - 1, i - 1, i - kSide, i - kSide, i - 1, i});
  }
  for (const Shading shading : {Shading::automatic, Shading::smooth, Shading::flat}) {
    ThreadPool shuffled(7, 3);
    const auto alone = make_mesh(data, {.shading = shading}),
               together = make_mesh(data, {.shading = shading}, shuffled);
    CHECK(alone->normals.values == together->normals.values);
    REQUIRE((alone->normals.indices == nullptr) == (together->normals.indices == nullptr));
    if (alone->normals.indices) CHECK(*alone->normals.indices == *together->normals.indices);
    check_meshlets_are_tight(*together);
    CHECK(size_in_bytes(*alone) > 16 * data.indices.size());
  }
}

TEST_CASE("a mesh is stood up, fitted and moved, in that order") {
  const MeshData data{.positions = {{10, 0, 0}, {12, 1, 0}, {10, 0, 4}, {99, 99, 99}}, .indices = {0, 1, 2}};
  CHECK(make_mesh(data)->origin == glm::dvec3(0));
  const auto upright = make_mesh(data, {.up = UpAxis::z, .fit = 2});
  CHECK(corner_positions(*upright, 0) == std::array<glm::vec3, 3>{{{5, 0, 0}, {6, 0, -0.5}, {5, 2, 0}}});
  const auto standing = make_mesh(data, {.up = UpAxis::z, .fit = 2, .origin = MeshOrigin::bottom});
  CHECK(standing->bounds.low == glm::vec3(-0.5, 0, -0.25));
  CHECK(standing->bounds.high == glm::vec3(0.5, 2, 0.25));
  CHECK(make_mesh(data, {.origin = MeshOrigin::center})->bounds.center() == glm::vec3(0));
}

TEST_CASE("a model far from its origin keeps its millimetres") {
  const MeshData data{.positions = {{4212345.001, 130, 1e9}, {4212346.002, 130, 1e9}, {4212345, 131.003, 1e9}},
                      .indices = {0, 1, 2}};
  const auto mesh = make_mesh(data);
  for (int k = 0; k < 3; ++k)
    CHECK(is_near(mesh->origin + glm::dvec3(corner_positions(*mesh, 0)[k]), data.positions[k]));
}

TEST_CASE("meshes that are out of range are refused, and an empty one is not") {
  const std::vector<glm::dvec3> three(3, glm::dvec3(0));
  CHECK(make_mesh({})->parts.empty());
  CHECK(corner_normals(*make_mesh({.positions = three, .indices = {0, 1, 2}}, {.fit = 1}), 0)[0] == glm::vec3(0));
  CHECK_REFUSED(make_mesh({.positions = three, .indices = {0, 1, 3}}), "index 3 is out of range");
  CHECK_REFUSED(make_mesh({.positions = three, .indices = {0, 1}}), "whole triangles");
  CHECK_REFUSED(make_mesh({.positions = {{0, NAN, 0}}}), "position 0");
  CHECK_REFUSED(make_mesh({.positions = three, .uvs = {.values = {{0, 0}}}}), "1 uvs for 3 positions");
  CHECK_REFUSED(make_mesh({.positions = three, .indices = {0, 1, 2}, .sections = {{Topology::points, 3, 0}}}),
                "materials");
  CHECK_REFUSED(make_mesh({.positions = three, .indices = {0, 1, 2}, .sections = {{Topology::lines, 4}}}), "sections");
  CHECK_REFUSED(make_mesh({}, {.fit = 0}), "fit");
  CHECK_REFUSED(make_shape(Shape::sphere, kMaxSegments + 1), "2048");
}

TEST_CASE("solid shapes are watertight, face outward and have their volumes") {
  constexpr double kPi = std::numbers::pi;
  for (const auto& [shape, volume] : {std::pair{Shape::cube, 1.0},
                                      {Shape::sphere, kPi / 6},
                                      {Shape::cylinder, kPi / 4},
                                      {Shape::cone, kPi / 12},
                                      {Shape::torus, 2 * kPi * kPi * 0.375 / 64}}) {
    for (const int segments : {3, 7, 11}) CHECK(closed_volume(*make_shape(shape, segments)) > 0);
    const auto mesh = make_shape(shape, 64);
    CHECK(closed_volume(*mesh) == doctest::Approx(volume).epsilon(0.01).scale(0));
    CHECK(mesh->bounds.high == glm::vec3(0.5, shape == Shape::torus ? 0.125 : 0.5, 0.5));
    CHECK(mesh->bounds.low == -mesh->bounds.high);
  }
}

TEST_CASE("images lie on shapes as documented") {
  const auto quad = make_shape(Shape::quad), plane = make_shape(Shape::plane), cube = make_shape(Shape::cube);
  CHECK(corner_positions(*quad, 0) == std::array<glm::vec3, 3>{{{-0.5, 0.5, 0}, {-0.5, -0.5, 0}, {0.5, 0.5, 0}}});
  CHECK(corner_uvs(*quad, 1) == std::array<glm::vec2, 3>{{{1, 1}, {0, 0}, {1, 0}}});
  CHECK(corner_positions(*plane, 0)[0] == glm::vec3(-0.5, 0, -0.5));
  const std::array<glm::vec3, 6> top_left = {
      {{1, 1, 1}, {-1, 1, -1}, {-1, 1, -1}, {-1, -1, 1}, {-1, 1, 1}, {1, 1, -1}}};
  for (uint32_t side = 0; side < 6; ++side) CHECK(corner_positions(*cube, 2 * side)[0] == top_left[side] / 2.0F);
  const auto sphere = make_shape(Shape::sphere, 4);
  CHECK(primitives_in(*sphere) == 16);
  CHECK(corner_positions(*sphere, 1)[2] == glm::vec3(0.5, 0, 0));
  CHECK(corner_uvs(*sphere, 1)[2] == glm::vec2(0.25, 0.5));
}

TEST_CASE("a terrain lies as a plane does, with normals from differences") {
  const std::vector<float> heights = {0, 0.25, 1, 0, 0.25, 1};
  const auto terrain = make_terrain(heights, 3, 2, {4, 8, 6});
  CHECK(corner_positions(*terrain, 3) == std::array<glm::vec3, 3>{{{2, 8, -3}, {0, 2, 3}, {2, 8, 3}}});
  CHECK(corner_uvs(*terrain, 0) == std::array<glm::vec2, 3>{{{0, 1}, {0, 0}, {0.5, 1}}});
  CHECK(is_near(corner_normals(*terrain, 0)[0], glm::normalize(glm::vec3(-1, 1, 0))));
  CHECK(is_near(corner_normals(*terrain, 0)[2], glm::normalize(glm::vec3(-2, 1, 0))));
  CHECK(source_of(*terrain, 3).triangle == 3);
  CHECK_REFUSED(make_terrain(heights, 6, 1, {1, 1, 1}), "at least 2x2");
  CHECK_REFUSED(make_terrain(heights, 2, 2, {1, 1, 1}), "6 heights");
  CHECK_REFUSED(make_terrain(heights, 16384, 16384, {1, 1, 1}), "limit");
}

TEST_CASE("a terrain's meshlets are bounded tightly, also where they straddle rows") {
  std::mt19937 random(2);
  for (const int columns : {2, 9, 10, 30, 65, 100}) {
    std::vector<float> heights(static_cast<size_t>(columns) * 21);
    for (float& height : heights) height = static_cast<float>(random() % 1000) / 999;
    check_meshlets_are_tight(*make_terrain(heights, columns, 21, {3, -2, 5}));
  }
}

}  // namespace tessera::test
