// Nodes that share a mesh share its memory, and no bit of a picture shows it.
#include <algorithm>
#include <cstring>

#include "assets/pending_levels.hpp"
#include "assets/texel_budget.hpp"
#include "loaders/gltf_fixture.hpp"
#include "support/built_scenes.hpp"

namespace tessera::gltf_test {
namespace {

// Copies of a mesh of 37 scattered triangles, a few lines and some points, each turned and stretched in its own way.
struct CrowdFixture : GltfFixture {
  static constexpr size_t kVertices = 111;
  test::Dice dice{5};

  size_t add_noise(const char* type, size_t components) {
    std::vector<float> numbers(kVertices * components);
    for (float& number : numbers) number = static_cast<float>(dice.between(-1, 1));
    return add(type, kVertices, numbers);
  }

  void make_crowd(int count) {
    primitive() = {{"material", 0},
                   {"attributes",
                    {{"POSITION", add_noise("VEC3", 3)},
                     {"NORMAL", add_noise("VEC3", 3)},
                     {"TANGENT", add_noise("VEC4", 4)},
                     {"COLOR_0", add_noise("VEC3", 3)},
                     {"TEXCOORD_0", add_noise("VEC2", 2)}}}};
    for (const int mode : {0, 2})
      file["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}, {"mode", mode}});
    file["images"] = {{{"bufferView", add_view("P6 2 1 255\nabzKyz")}}};
    file["textures"] = R"([{"source": 0}])"_json;
    file["materials"] = R"([{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}}])"_json;
    file.erase("scenes");
    const auto triple = [&](double reach) {
      const glm::dvec3 point = dice.point(-reach, reach);
      return json{point.x, point.y, point.z};
    };
    for (int node = 0; node < count; ++node) {
      file["nodes"][node] = {{"mesh", 0}, {"translation", triple(3)}, {"scale", triple(1.5)}, {"rotation", triple(1)}};
      file["nodes"][node]["rotation"].push_back(0.5);
    }
  }
};

TEST_CASE_FIXTURE(CrowdFixture, "sharing a glTF's meshes changes no corner and no pixel") {
  make_crowd(9);
  SUBCASE("as it stands") {}
  SUBCASE("placed") { options = {.up = UpAxis::z, .fit = 3, .origin = MeshOrigin::bottom}; }
  SUBCASE("flat") { options.shading = Shading::flat; }
  SUBCASE("without normals") { primitive()["attributes"].erase("NORMAL"); }
  SUBCASE("some of its nodes") { options.node = "[2-6]"; }
  SUBCASE("far away") { file["extensions"]["CESIUM_RTC"]["center"] = {4e6, -3e6, 1e5}; }
  SUBCASE("morphed") {
    primitive()["targets"][0]["POSITION"] = add_noise("VEC3", 3);
    file["nodes"][3]["weights"] = {0.3};
  }
  load();
  for (const auto& image : images_of(rig->materials)) decode_texture(*image, pool);
  const auto copied = make_mesh(rig, options, pool, Sharing::never);
  const auto shared = make_mesh(rig, options, pool, Sharing::always);
  REQUIRE((shared->shared && !copied->shared));
  CHECK((shared->origin == copied->origin && shared->bounds.low == copied->bounds.low));
  const MeshPart& last = copied->parts.back();
  for (uint32_t i = 0; i < last.first_primitive + last.primitive_count; ++i) {
    REQUIRE(corner_positions(*shared, i) == corner_positions(*copied, i));
    REQUIRE(corner_normals(*shared, i) == corner_normals(*copied, i));
  }

  Renderer renderer;
  const auto draw = [&](const std::shared_ptr<const Mesh>& mesh) {
    const Scene scene{.image = {.width = 48, .height = 40, .samples = 4},
                      .lights = {{{.direction = {-1, -2, -3}, .shadows = Shadows{.size = 64}}}},
                      .objects = {{.mesh = mesh}}};
    Buffers buffers;
    Inspector(renderer, scene).render_into(buffers, {.color = true, .triangles = true, .depth = true});
    return buffers;
  };
  const Buffers expected = draw(copied), actual = draw(shared);
  CHECK(std::ranges::count(expected.depth.values, 0.0F) < 48 * 40 - 100);
  CHECK(std::ranges::equal(actual.color.pixels(), expected.color.pixels()));
  CHECK((actual.triangles.values == expected.triangles.values && actual.depth.values == expected.depth.values));
}

TEST_CASE_FIXTURE(CrowdFixture, "many glTF nodes with one mesh take less memory than their positions would") {
  make_crowd(700);
  const auto mesh = load(glb());
  CHECK(mesh->shared);
  CHECK(size_in_bytes(*mesh) < 700 * kVertices * sizeof(glm::vec3) / 2);
}

}  // namespace
}  // namespace tessera::gltf_test
