#include <utility>

#include "assets/texture_image.hpp"
#include "loaders/gltf_fixture.hpp"

namespace tessera::gltf_test {
namespace {

TEST_CASE_FIXTURE(GltfFixture, "glTF nodes go depth first, by path, each placed within its parent") {
  file["nodes"] = R"([{"name": "wheel", "mesh": 0, "translation": [1e7, 0, 0.25]},
                      {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1]},
                      {"name": "car", "children": [3, 0], "rotation": [0, 0, 1, 1], "scale": [2, 1, 1]},
                      {"mesh": 0}, {"name": "elsewhere", "mesh": 0}])"_json;
  file["scenes"] = R"([{"nodes": [4]}, {"nodes": [2, 1]}])"_json;
  file["scene"] = 1.0;
  load();
  CHECK(static_cast<const NodeNames::List&>(rig->paths.names()) == std::vector<std::string>{"car/3", "car/wheel", "1"});
  CHECK(is_near(data.positions[1], {0, 2, 0}));
  CHECK(is_near(data.positions[5], {-1, 2e7, 0.25}));
  CHECK(is_near(data.positions[8], {5, 7, 7}));
  CHECK(rig->pieces.at(2).path == 2);
  file.erase("scenes");
  file.erase("scene");
  load();
  CHECK(rig->paths.names().size() == 4);
}

TEST_CASE_FIXTURE(GltfFixture, "a mirroring glTF node keeps its faces and its normal map the right way out") {
  primitive()["attributes"]["NORMAL"] = add<float>("VEC3", 3, {1, 0, 1, 0, 0, 1, 0, 0, 1});
  primitive()["attributes"]["TANGENT"] = add<float>("VEC4", 3, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
  load();
  CHECK(data.tangents.values[1] == glm::vec4(1, 0, 0, 1));
  file["nodes"][0]["scale"] = {-2, 1, 1};
  load();
  CHECK(data.indices == Indices{0, 2, 1});
  CHECK(is_near(data.normals.values[0], glm::normalize(glm::dvec3(-0.5, 0, 1))));
  CHECK(data.tangents.values[1] == glm::vec4(-1, 0, 0, -1));
}

TEST_CASE_FIXTURE(GltfFixture, "every glTF primitive mode becomes a list") {
  primitive()["attributes"]["POSITION"] = add("VEC3", 5, std::vector<float>(15));
  primitive()["indices"] = add<uint8_t>("SCALAR", 5, {4, 3, 2, 1, 0});
  const Indices expected[] = {{4, 3, 2, 1, 0},
                              {4, 3, 2, 1},
                              {4, 3, 3, 2, 2, 1, 1, 0, 0, 4},
                              {4, 3, 3, 2, 2, 1, 1, 0},
                              {4, 3, 2},
                              {4, 3, 2, 3, 1, 2, 2, 1, 0},
                              {3, 2, 4, 2, 1, 4, 1, 0, 4}};
  for (int mode = 0; mode < 7; ++mode) {
    primitive()["mode"] = mode;
    load();
    CHECK(data.indices == expected[mode]);
    CHECK(rig->shapes[0].topology == (mode == 0 ? Topology::points : mode < 4 ? Topology::lines : Topology::triangles));
  }
}

TEST_CASE_FIXTURE(GltfFixture, "the largest index restarts a glTF strip, fan or loop, but not a list") {
  primitive()["indices"] = add<uint8_t>("SCALAR", 9, {0, 1, 2, 255, 255, 2, 1, 0, 255});
  CHECK_REFUSED(load(), "index 255 is out of range");
  primitive()["mode"] = 5;
  load();
  CHECK(data.indices == Indices{0, 1, 2, 2, 1, 0});
  CHECK_MENTIONS(warnings, "advisory: /accessors/1: the largest index");
  primitive()["mode"] = 2;
  load();
  CHECK(data.indices == Indices{0, 1, 1, 2, 2, 0, 2, 1, 1, 0, 0, 2});
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF node with two parents is drawn and animated under each") {
  file["nodes"] = R"([{"name": "left", "children": [2]}, {"name": "right", "children": [2], "translation": [5, 0, 0]},
                      {"children": [3], "translation": [0, 2, 0]}, {"name": "wheel", "mesh": 0}])"_json;
  file["scenes"][0]["nodes"] = {0, 1};
  file["animations"][0] = R"({"channels": [{"sampler": 0, "target": {"node": 3, "path": "translation"}}]})"_json;
  file["animations"][0]["samplers"][0] = {{"input", add<float>("SCALAR", 3, {0, 1, 2})}, {"output", 0}};
  load();
  CHECK_MENTIONS(warnings, "advisory: /nodes/1/children/0: a node with several parents");
  CHECK(static_cast<const NodeNames::List&>(rig->paths.names()) ==
        std::vector<std::string>{"left/2/wheel", "right/2/wheel"});
  CHECK((is_near(data.positions[0], {0, 2, 0}) && is_near(data.positions[3], {5, 2, 0})));
  for (const RigPiece& piece : rig->pieces)
    CHECK(std::ranges::count(rig->clips[0].channels, piece.node, &Channel::node) == 1);
  file["skins"] = R"([{"joints": [2]}])"_json;
  CHECK_MENTIONS(refusal_with("/nodes/3/skin", 0), "/skins/0/joints/0: the joint stands in more than one place");
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF's stray vertex gets an advisory, if it is used") {
  for (const size_t count : {30, 3000}) {
    std::vector<float> positions(3 * count);
    for (size_t i = 0; i < positions.size(); ++i) positions[i] = static_cast<float>(i % 7);
    positions.back() = 1e5;
    primitive() = {{"attributes", {{"POSITION", add("VEC3", count, positions)}}},
                   {"indices", add<uint8_t>("SCALAR", 3, {0, 1, 2})}};
    load();
    CHECK(warnings.empty());
    primitive().erase("indices");
    load();
    CHECK_MENTIONS(std::exchange(warnings, ""), "advisory: a few stray vertices");
  }
}

TEST_CASE_FIXTURE(GltfFixture, "glTF accessors may be quantised, interleaved and sparse") {
  file["extensionsRequired"] = {"KHR_mesh_quantization"};
  json& attributes = primitive()["attributes"];
  attributes["POSITION"] = add<int16_t>("VEC3", 3, {9, -300, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0});
  file["bufferViews"].back()["byteStride"] = 8;
  file["accessors"].back()["byteOffset"] = 2;
  attributes["NORMAL"] = add<int8_t>("VEC3", 3, {-128, 0, 127, 0, 0, 127, 0, 0, 127}, true);
  attributes["COLOR_0"] = add<uint8_t>("VEC3", 3, {255, 51, 0, 0, 0, 0, 0, 0, 0}, true);
  attributes["TEXCOORD_0"] = add<uint16_t>("VEC2", 3, {65535, 0, 0, 0, 0, 0}, true);
  attributes["TEXCOORD_1"] = add<float>("VEC2", 3, {0.5, 0.25});
  json& sparse = file["accessors"].back();
  sparse["sparse"] = {{"count", 1},
                      {"values", {{"bufferView", sparse["bufferView"]}}},
                      {"indices", {{"bufferView", add_view("\2")}, {"componentType", 5121}}}};
  sparse.erase("bufferView");
  load();
  CHECK(data.positions == std::vector<glm::dvec3>{{-300, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  CHECK(is_near(data.normals.values[0], glm::normalize(glm::dvec3(-1, 0, 1))));
  CHECK(data.colors.values[0] == glm::vec4(1, 0.2F, 0, 1));
  CHECK(data.uvs.values[0] == glm::vec2(1, 1));
  CHECK(data.second_uvs.values == std::vector<glm::vec2>{{0, 1}, {0, 1}, {0.5, 0.75}});
  buffer.back() = 3;
  CHECK_REFUSED(load(), "/accessors/5/sparse: index 3 is out of range");
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF primitive without normals is flat, beside one that has them") {
  json gentle_fold = {{"attributes", {{"POSITION", add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.1F})}}},
                      {"mode", 5}};
  primitive()["attributes"]["NORMAL"] = add<float>("VEC3", 3, {1, 0, 0, 1, 0, 0, 1, 0, 0});
  primitive()["attributes"]["COLOR_0"] = add("VEC4", 3, std::vector<float>(12));
  file["meshes"][0]["primitives"].push_back(gentle_fold);
  const auto mesh = load();
  CHECK(corner_normals(*mesh, 0)[0] == glm::vec3(1, 0, 0));
  for (const glm::vec3& normal : corner_normals(*mesh, 1)) CHECK(normal == glm::vec3(0, 0, 1));
  CHECK(data.colors.values.back() == glm::vec4(1));
}

TEST_CASE_FIXTURE(GltfFixture, "glTF colours are within 0..1, whether or not the file says to normalise them") {
  primitive()["attributes"]["COLOR_0"] = add<uint8_t>("VEC3", 3, {255, 51, 0, 0, 0, 0, 0, 0, 0});
  load();
  CHECK(data.colors.values[0] == glm::vec4(1, 0.2F, 0, 1));
  primitive()["attributes"]["COLOR_0"] = add<float>("VEC3", 3, {2, 0.5, -1, 0, 0, 0, 0, 0, 0});
  load();
  CHECK(data.colors.values[0] == glm::vec4(1, 0.5F, 0, 1));
}

TEST_CASE_FIXTURE(GltfFixture, "glTF morphs and skins take their default pose") {
  primitive()["targets"][0]["POSITION"] = add<float>("VEC3", 3, {0, 0, 4, 0, 0, 0, 0, 0, 0});
  file["meshes"][0]["weights"] = {0.5};
  load();
  CHECK(data.positions[0].z == 2);

  file["nodes"] = R"([{"mesh": 0, "skin": 0, "weights": [0.25], "translation": [100, 0, 0]},
                      {"translation": [0, 10, 0], "children": [2]}, {"translation": [0, 10, 0]}])"_json;
  primitive()["attributes"]["JOINTS_0"] = add<uint8_t>("VEC4", 3, {0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0});
  primitive()["attributes"]["WEIGHTS_0"] = add<uint8_t>("VEC4", 3, {255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0}, true);
  file["skins"] = R"([{"joints": [1, 2]}])"_json;
  load();
  CHECK(data.positions == std::vector<glm::dvec3>{{0, 10, 1}, {1, 20, 0}, {0, 16, 0}});
  file["skins"][0]["inverseBindMatrices"] = add<float>(
      "MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -10, 0, 1, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
  load();
  CHECK(data.positions == std::vector<glm::dvec3>{{0, 0, 1}, {2, 20, 0}, {0, 11, 0}});
  CHECK_MENTIONS(refusal_with("/skins/0/joints", json::array({1})), "vertex 1 names a joint");
}

TEST_CASE_FIXTURE(GltfFixture, "glTF materials keep their factors and alpha modes") {
  file["materials"] = R"([
      {"name": "paint", "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
       "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 1, 0.5], "roughnessFactor": 0.25},
       "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}},
      {"alphaMode": "MASK", "alphaCutoff": 0.75, "extensions": {"KHR_materials_unlit": {}}},
      {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}}])"_json;
  const auto material = [&](int index) {
    primitive()["material"] = index;
    return *load()->parts.at(0).material;
  };
  const Material paint = material(0);
  CHECK((paint.type == MaterialType::pbr && paint.double_sided && paint.opacity == 1 && !paint.alpha_cutoff));
  CHECK((paint.color == Color(0.25, 0.5, 1) && paint.emissive == Color(4, 2, 0)));
  CHECK((paint.metallic == 1 && paint.roughness == 0.25));
  const Material mask = material(1);
  CHECK((mask.type == MaterialType::unlit && mask.alpha_cutoff == 0.75F && mask.blend == Blend::none));
  const Material glass = material(2);
  CHECK((glass.blend == Blend::alpha && glass.opacity == 0.5 && glass.sort_fragments));
  CHECK((rig->materials[0].name == "paint" && rig->materials[1].name == "1"));
}

TEST_CASE_FIXTURE(GltfFixture, "glTF images come from views, data URIs and files within the root") {
  folder.write("model/my map.pgm", "P5 3 1 255\nabc");
  folder.write("outside.pgm", "P5 1 1 255\na");
  file["images"] = {{{"bufferView", add_view("P5 1 1 255\n3")}},
                    {{"uri", "data:image/x-pgm;base64,UDUgMiAxIDI1NQphYg%3D="}},
                    {{"uri", "my%20map.pgm"}},
                    {{"uri", "../outside.pgm"}},
                    {{"uri", "data:,....ftypavif"}}};
  file["samplers"] = R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}, {"minFilter": 9729}])"_json;
  file["textures"] = R"([{"source": 0, "sampler": 0}, {"source": 1, "sampler": 1}, {"source": 2}, {"source": 3}])"_json;
  file["materials"] = R"([{"normalTexture": {"index": 0, "scale": 2}, "emissiveTexture": {"index": 1, "texCoord": 1},
      "occlusionTexture": {"index": 3}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 2, "extensions":
      {"KHR_texture_transform": {"offset": [0.5, 0.25], "scale": [2, 3], "rotation": 0.5}}}}}])"_json;
  primitive()["material"] = 0;
  const Material material = *load()->parts[0].material;
  CHECK(material.normal_map.image->texels[0].r == kTexelOne / 5);
  CHECK((material.normal_map.wrap_u == Wrap::clamp && material.normal_map.wrap_v == Wrap::mirror));
  CHECK((material.normal_map.filter == Filter::nearest && material.normal_scale == 2));
  CHECK((material.emissive_map.image->width[0] == 2 && material.emissive_map.filter == Filter::bilinear));
  CHECK((material.emissive_map.uv_set == 1 && material.emissive_map.transform == glm::mat3x2(1)));
  CHECK(material.texture.image->width[0] == 3);
  CHECK_FALSE(material.occlusion_map);
  CHECK_MENTIONS(warnings, "--asset-root");

  // The extension's formula at glTF's (0.1, 0.2), which is our (0.1, 0.8).
  const double u = 0.5 + std::cos(0.5) * 0.2 + std::sin(0.5) * 0.6;
  const double v = 0.25 - std::sin(0.5) * 0.2 + std::cos(0.5) * 0.6;
  CHECK(is_near({material.texture.transform * glm::vec3(0.1, 0.8, 1), 0}, {u, 1 - v, 0}));
  CHECK_MENTIONS(refusal_with("/textures/0/source", 4), "/images/4: AVIF");
}

TEST_CASE_FIXTURE(GltfFixture, "a text glTF finds its buffer beside it") {
  file["buffers"] = {{{"uri", "Data.bin"}, {"byteLength", buffer.size()}}};
  CHECK_REFUSED(load(file.dump()), "without its buffer \"Data.bin\"");
  folder.write("model/data.bin", buffer.substr(1));
  CHECK_REFUSED(load(file.dump()), "/buffers/0: the buffer is cut short");
  folder.write("model/data.bin", buffer);
  const std::filesystem::path model = folder.write("model/a.GLTF", "\xef\xbb\xbf" + file.dump());
  CHECK(AssetCache().mesh(model)->bounds.size() == glm::vec3(1, 1, 0));
}

TEST_CASE_FIXTURE(GltfFixture, "a bad glTF is refused at its fault") {
  const size_t far_index = add<uint16_t>("SCALAR", 3, {0, 1, 3});
  const std::tuple<const char*, json, const char*> faults[] = {
      {"/asset/version", "1.0", "only glTF 2"},
      {"/extensionsRequired/0", "ACME_packing", "requires \"ACME_packing\""},
      {"/nodes/0/mesh", 1, "a.glb: error: /nodes/0/mesh: index 1 is out of range"},
      {"/nodes/0/mesh", -2, "/nodes/0/mesh: expected a whole number"},
      {"/nodes/0/scale", {1, 1}, "/nodes/0/scale: expected an array of 3 numbers"},
      {"/nodes/0/children/0", 0, "cycle"},
      {"/nodes", R"([{"mesh": 0, "children": [2]}, {}, {"children": [1, 2]}])"_json, "/nodes/2: the node is its own"},
      {"/nodes/0/mesh", "first", "/nodes/0/mesh: expected a whole number"},
      {"/nodes/0", json::object(), "nothing to draw"},
      {"/meshes/0/primitives/0/mode", 7, "no primitive mode 7"},
      {"/meshes/0/primitives/0/indices", far_index, "/accessors/1: index 3 is out of range"},
      {"/meshes/0/primitives/0/attributes/NORMAL", far_index, "does not suit"},
      {"/accessors/0/count", 4, "/accessors/0: the elements end at byte 48"},
      {"/accessors/0/count", 30'000'000, "/accessors/0: it declares 30000000 elements, but its view has only"},
      {"/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 30000000})"_json, "limit is then 65536"},
      {"/accessors/0/count", 2'000'000'000, "limit"},
      {"/accessors/0/byteOffset", UINT64_MAX, "/accessors/0/byteOffset"},
      {"/bufferViews/0/byteOffset", 8, "/accessors/0: the elements end at byte 36, but their view has only 34"},
      {"/bufferViews/0/byteOffset", 80, "/bufferViews/0: the view starts at byte 80"},
      {"/bufferViews/0/byteStride", 4, "stride"},
      {"/buffers/0/uri", "data:;base64,@", "base64"},
      {"/extras", json::parse(std::string(300, '[') + std::string(300, ']')), "limit of 256"},
  };
  for (const auto& [pointer, value, mention] : faults) {
    const std::string_view part = mention;
    CHECK_MENTIONS(refusal_with(pointer, value), part);
  }
  CHECK_REFUSED(load("{\n  \"asset\": ?"), "a.glb:2:12: error");
  buffer.replace(0, 4, "\xff\xff\xff\x7f");
  CHECK_REFUSED(load(), "vertex 0 has a coordinate that is not a number");
}

TEST_CASE_FIXTURE(GltfFixture, "a small glTF cannot multiply itself past the limits") {
  json chain;
  for (int i = 1; i < 2000; ++i) chain.push_back({{"mesh", 0}, {"children", {i}}, {"name", std::string(100, 'n')}});
  chain.push_back({{"mesh", 0}});
  json ladder;
  for (int i = 0; i < 200; ++i) ladder.push_back({{"children", {i / 2 * 2 + 2, i / 2 * 2 + 3}}});
  ladder.insert(ladder.end(), 2, R"({"mesh": 0})"_json);
  CHECK_MENTIONS(refusal_with("/nodes", ladder), "the nodes draw more than the limit of");
  CHECK_MENTIONS(refusal_with("/nodes", chain), "paths pass the limit");
  for (json& node : chain) node.erase("name");
  primitive()["attributes"]["POSITION"] = add("VEC3", 30'000, std::vector<float>(90'000));
  options.shading = Shading::smooth;
  CHECK_MENTIONS(refusal_with("/nodes", chain), "limit of 33554432 vertices");
  options.shading = Shading::automatic;
  primitive()["mode"] = 0;
  file["meshes"][0]["primitives"] = std::vector(5, primitive());
  CHECK_MENTIONS(refusal_with("/nodes", chain), "limit of 268435456 triangles, lines and points");
  CHECK_MENTIONS(refusal_with("/meshes/0/primitives", std::vector(2000, primitive())), "limit of 33554432 vertices");
}

TEST_CASE_FIXTURE(GltfFixture, "a GLB that is cut short anywhere is refused") {
  const std::string whole = glb();
  for (size_t size = 0; size < whole.size(); ++size) CHECK_REFUSED(load(whole.substr(0, size)), "a.glb:");
}

}  // namespace
}  // namespace tessera::gltf_test
