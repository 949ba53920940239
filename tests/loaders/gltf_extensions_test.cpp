#include <utility>

#include "assets/texture_image.hpp"
#include "loaders/gltf_fixture.hpp"
#include "tessera/animation.hpp"

namespace tessera::gltf_test {
namespace {

TEST_CASE_FIXTURE(GltfFixture, "glTF instances stand within their node, and are numbered in turn") {
  file["nodes"][0]["translation"] = {0, 0, 5};
  file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", add<float>("VEC3", 2, {10, 0, 0, 20, 0, 0})},
      {"ROTATION", add<int8_t>("VEC4", 2, {0, 0, 0, 127, 0, 0, 90, 90}, true)},
      {"SCALE", add<float>("VEC3", 2, {1, 1, 1, 3, 1, 1})}};
  const auto mesh = load();
  CHECK(is_near(corner_positions(*mesh, 0)[1], {11, 0, 5}));
  CHECK(is_near(corner_positions(*mesh, 1)[1], {20, 3, 5}));
  CHECK((source_of(*mesh, 1).triangle == 1 && mesh->nodes.size() == 1 && warnings.empty()));
}

TEST_CASE_FIXTURE(GltfFixture, "a hidden glTF node hides all below it, and CESIUM_RTC moves the rest") {
  file["nodes"] = R"([{"mesh": 0, "children": [1]},
                      {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
                      {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}])"_json;
  file["extensions"]["CESIUM_RTC"]["center"] = {6378137.125, 0, 0};
  const auto mesh = load();
  CHECK(mesh->parts.at(0).primitive_count == 1);
  CHECK(mesh->origin + glm::dvec3(corner_positions(*mesh, 0)[1]) == glm::dvec3(6378138.125, 0, 0));
  CHECK(warnings.empty());
  file["nodes"][0].erase("mesh");
  CHECK(load()->parts.at(0).primitive_count == 2);
  CHECK_MENTIONS(warnings, "advisory: /nodes: KHR_node_visibility hides every mesh");
}

TEST_CASE_FIXTURE(GltfFixture, "glTF's material extensions set the keys of pbr") {
  primitive()["material"] = 0;
  file["nodes"][0]["scale"] = {1, 2, 6};
  json& extensions = file["materials"][0]["extensions"] = R"({
      "KHR_materials_ior": {"ior": 2},
      "KHR_materials_transmission": {"transmissionFactor": 0.5},
      "KHR_materials_volume": {"thicknessFactor": 3, "attenuationColor": [1, 0.5, 0], "attenuationDistance": 4},
      "KHR_materials_specular": {"specularFactor": 0.25, "specularColorFactor": [2, 1, 0]},
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.75, "clearcoatRoughnessFactor": 0.125},
      "KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.5},
      "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 900},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5707963267948966}})"_json;
  const auto mesh = load();
  const Material& m = *mesh->parts[0].material;
  CHECK((m.ior == 2 && m.transmission == 0.5 && m.thickness == 3 && node_scale(*mesh, 0) == 3));
  CHECK((m.attenuation_color == Color(1, 0.5, 0) && m.attenuation_distance == 4.0F));
  CHECK((m.specular_weight == 0.25 && m.specular_color == Color(2, 1, 0)));
  CHECK((m.clearcoat == 0.75 && m.clearcoat_roughness == 0.125));
  CHECK((m.sheen_color == Color(0, 0, 1) && m.sheen_roughness == 0.5));
  CHECK((m.iridescence == 1 && m.iridescence_thickness == glm::vec2(100, 900)));
  CHECK((m.anisotropy == 0.5 && m.anisotropy_rotation == 90));

  extensions["KHR_materials_volume"]["attenuationDistance"] = 1.7976931348623157e308;
  CHECK_FALSE(load()->parts[0].material->attenuation_distance);

  extensions = R"({"KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor": [0, 0, 0.5, 1], "specularFactor": [0.25, 0.25, 0], "glossinessFactor": 0.75}})"_json;
  const Material navy = *load()->parts[0].material;
  CHECK((navy.color == Color(0, 0, 0.5) && navy.specular_color == Color(0.25, 0.25, 0) && navy.glossiness == 0.75F));
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF texture takes the image that can be read, and KTX2 alone is refused") {
  primitive()["material"] = 0;
  primitive()["attributes"]["TEXCOORD_0"] = add("VEC2", 3, std::vector<float>(6));
  file["materials"] = R"([{"emissiveTexture": {"index": 0}}])"_json;
  file["images"] = {{{"bufferView", add_view("\xabKTX 20\xbb\r\n\x1a\n")}},
                    {{"bufferView", add_view("P5 2 1 255\nab")}}};
  file["textures"] = R"([{"extensions": {"KHR_texture_basisu": {"source": 0}}}])"_json;
  CHECK_FALSE(load()->parts[0].material->emissive_map);
  CHECK_MENTIONS(std::exchange(warnings, ""), "only \"KHR_texture_basisu\"");
  file["extensionsRequired"] = {"KHR_texture_basisu"};
  CHECK_REFUSED(load(), "in place of KTX2");

  SUBCASE("a plain fallback") { file["textures"][0]["source"] = 1; }
  SUBCASE("one in EXT_texture_webp") { file["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = 1; }
  CHECK(load()->parts[0].material->emissive_map.image->width[0] == 2);
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(GltfFixture, "whatever is wrong with the texture of a glTF's extension gives only an advisory") {
  primitive()["material"] = 0;
  primitive()["attributes"]["TEXCOORD_0"] = add("VEC2", 3, std::vector<float>(6));
  const std::string cut_short = "P5 8 8 255\nab";
  folder.write("model/Good.pgm", "P5 2 1 255\nab");
  folder.write("model/cut.pgm", cut_short);
  folder.write("model/lfs.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
  file["images"] = {{{"uri", "good.pgm"}},
                    {{"uri", "C:\\maps\\Good.pgm"}},
                    {{"uri", "gone.png"}},
                    {{"uri", "cut.pgm"}},
                    {{"uri", "lfs.png"}},
                    {{"uri", "data:,junk"}},
                    {{"bufferView", add_view(cut_short)}},
                    {{"bufferView", 99}}};
  json& glossy = file["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  glossy = R"({"diffuseTexture": {"index": 0}, "diffuseFactor": [1, 1, 1, null]})"_json;
  for (int image = 0; image <= 8; ++image) {
    const char* const left_out = image < 7 ? "an image is left out" : "a texture is left out";
    file["textures"][0]["source"] = image;
    CHECK(static_cast<bool>(load()->parts[0].material->texture) == (image < 2));
    CHECK(warnings.find("warning") == std::string::npos);
    CHECK_MENTIONS(std::exchange(warnings, ""), image < 3 ? "advisory: /images/" : left_out);
  }
  file["materials"][0]["emissiveTexture"]["index"] = 0;
  CHECK_MENTIONS(refusal_with("/textures/0/source", 3), "cut.pgm");

  file["textures"] = R"([{"extensions": {"EXT_texture_webp": {"source": 6}}}])"_json;
  CHECK_FALSE(load()->parts[0].material->emissive_map);
  CHECK_MENTIONS(warnings, "warning: /images/6: an image is left out");
  CHECK_MENTIONS(refusal_with("/extensionsRequired/0", "EXT_texture_webp"), "error: /images/6");
}

TEST_CASE_FIXTURE(GltfFixture, "what a glTF's look loses is named, and what can be skipped is never refused") {
  file["extensionsRequired"] = {"KHR_materials_dispersion", "KHR_xmp_json_ld", "KHR_lights_punctual"};
  file["nodes"][0]["extensions"]["KHR_xmp_json_ld"] = json::object();
  file["materials"] = R"([{"extensions": {"KHR_materials_dispersion": {"dispersion": 1}}}])"_json;
  load();
  CHECK(warnings.empty());
  primitive()["material"] = 0;
  load();
  CHECK_MENTIONS(warnings, "advisory: /materials/0/extensions: the extension \"KHR_materials_dispersion\"");
  CHECK_MENTIONS(refusal_with("/extensionsRequired/0", "ACME_secret_geometry"), "requires \"ACME_secret_geometry\"");
}

TEST_CASE_FIXTURE(GltfFixture, "small breaches of glTF are drawn, with an advisory") {
  primitive()["material"] = 0;
  file["materials"] = R"([{}])"_json;
  file["images"] = {{{"bufferView", add_view("P5 1 1 255\na")}}};
  file["textures"] = R"([{"source": 0}, {"source": 0, "sampler": 9}, {"source": 0, "sampler": 0},
                         {"source": 0, "sampler": 1}])"_json;
  file["samplers"] = R"([{"wrapS": "REPEAT"}, {"extensions": {"ACME_border": {}}}])"_json;
  file["accessors"].push_back(R"({"bufferView": -1, "componentType": 5126, "type": "VEC2", "count": 3})"_json);
  const size_t signed_indices = add<int16_t>("SCALAR", 3, {0, 1, 2});
  const size_t two_normals = add<float>("VEC3", 2, {1, 0, 0, 1, 0, 0});
  const size_t long_positions = add<float>("VEC4", 3, {0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1});
  const std::string odd_rows = buffer.substr(0, 12) + "x" + buffer.substr(12, 12) + "x" + buffer.substr(24, 12);
  const size_t odd_view = add_view(odd_rows);
  file["bufferViews"][odd_view]["byteStride"] = 13;
  const std::tuple<const char*, json, const char*> breaches[] = {
      {"/asset", nullptr, "no /asset/version"},
      {"/asset/version", 2, "should be the string"},
      {"/accessors/0/bufferView", odd_view, "a stride should be"},
      {"/buffers/0/byteLength", 9999, "does not match its data"},
      {"/bufferViews/0/byteLength", 9999, "longer than its buffer"},
      {"/buffers", R"([{}, {"uri": "gone.bin"}])"_json, "an unused buffer is left out"},
      {"/extensionsRequired/0", "KHR_texture_basisu", "no texture uses it"},
      {"/nodes/0/children/0", -1, "-1 is read as none"},
      {"/scenes/0/nodes/1", -1, "-1 is read as none"},
      {"/meshes/0/primitives/0/attributes/TEXCOORD_0", 1, "/accessors/1/bufferView: -1 is read as none"},
      {"/materials/0/emissiveTexture", R"({"index": 0, "texCoord": -1})"_json, "texCoord: -1 is read as none"},
      {"/nodes/0/mesh", "0", "a number in quotes"},
      {"/nodes/0/scale", {"1", "1.0", "1e0"}, "a number in quotes"},
      {"/materials/0/doubleSided", "True", "should not be in quotes"},
      {"/materials", nullptr, "the file has none"},
      {"/materials/0/pbrMetallicRoughness/extensions/ACME_tint", json::object(), "ACME_tint"},
      {"/materials/0/emissiveTexture/index", 2, "/samplers/0/wrapS: a texture's sampler is left out"},
      {"/materials/0/emissiveTexture/index", 3, "ACME_border"},
      {"/nodes/0/skin", -1, "-1 is read as none"},
      {"/nodes/0/rotation", json::array(), "read as the default"},
      {"/nodes/0/camera", 3, "a camera is left out"},
      {"/meshes/0/primitives/0/indices", signed_indices, "signed type"},
      {"/meshes/0/primitives/0/attributes/NORMAL", two_normals, "fewer values"},
      {"/meshes/0/primitives/0/attributes/POSITION", long_positions, "last number"},
      {"/materials/0/doubleSided", 1, "false and true"},
      {"/materials/0/alphaMode", "mask", "capitals"},
      {"/materials/0/emissiveFactor", {0, 0, 0, 1}, "should have 3"},
      {"/materials/0/pbrMetallicRoughness", json::array(), "empty object"},
      {"/materials/0/emissiveTexture/index", 0, "no TEXCOORD_0"},
      {"/materials/0/emissiveTexture/index", 1, "sampler is left out"}};
  const json clean = file;
  for (const auto& [pointer, value, warning] : breaches) {
    file = clean;
    file[json::json_pointer(pointer)] = value;
    const auto mesh = load();
    CHECK(corner_positions(*mesh, 0) == std::array{glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)});
    CHECK(warnings.find("warning") == std::string::npos);
    CHECK_MENTIONS(std::exchange(warnings, ""), warning);
  }
}

TEST_CASE_FIXTURE(GltfFixture, "a GLB's chunk may leave its padding out of its size") {
  file["extras"] = "";
  while ((glb().size() - buffer.size()) % 4 != 1) file["extras"] = file["extras"].get<std::string>() + "x";
  std::string bytes = glb();
  bytes.insert(bytes.size() - buffer.size() - 8, "   ");
  CHECK(load(bytes)->bounds.high == glm::vec3(1, 1, 0));
}

TEST_CASE_FIXTURE(GltfFixture, "a number that JSON lacks is refused by name") {
  CHECK_REFUSED(load(R"({"extras": [-Infinity]})"), "\"Infinity\" is not a JSON number");
  CHECK_REFUSED(load(R"({"extras": NaN})"), "\"NaN\" is not a JSON number");
}

TEST_CASE_FIXTURE(GltfFixture, "a glTF keeps its clips, and a broken one does not stop it from being drawn") {
  const size_t times = add<float>("SCALAR", 3, {0, 1, 2.5}), backward = add<float>("SCALAR", 3, {2, 1, 0});
  json animation =
      R"({"name": "hop", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})"_json;
  for (const size_t input : {times, backward}) {
    animation["samplers"][0] = {{"input", input}, {"output", 0}, {"interpolation", "STEP"}};
    file["animations"].push_back(animation);
  }
  file["animations"][1].erase("name");
  const std::vector<ClipSummary> clips = clips_of(*load());
  REQUIRE(clips.size() == 2);
  CHECK((clips[0].name == "hop" && clips[1].name.empty()));
  const Channel& channel = rig->clips[0].channels.at(0);
  CHECK((rig->clips[0].duration == 2.5 && channel.interpolation == KeyInterpolation::step));
  CHECK(*channel.values == std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0});
  CHECK_MENTIONS(rig->clips[1].fault.value().message, "times that rise");
}

}  // namespace
}  // namespace tessera::gltf_test
