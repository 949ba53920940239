#include "loaders/obj.hpp"

#include <cstdlib>
#include <random>

#include "loaders/model_text.hpp"
#include "support/memory_model.hpp"
#include "support/mesh_checks.hpp"

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace tessera::test {
namespace {

constexpr std::string_view kThreeVertices = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\n";

struct LoadedObj : MeshData {
  std::string warnings;
  std::multimap<std::string, TexelKind> images;
};

LoadedObj read_obj(std::string_view text, std::map<std::string, std::string> companions = {}, int threads = 1) {
  MemoryModel model("a.obj", text, std::move(companions));
  ThreadPool pool(threads, static_cast<uint32_t>(threads - 1));
  return {load_obj(model, pool), model.warnings, model.images};
}

LoadedObj read_after_vertices(std::string_view text, std::map<std::string, std::string> companions = {}) {
  return read_obj(std::string(kThreeVertices).append(text), std::move(companions));
}

LoadedObj read_mtl(const std::string& body) {
  return read_after_vertices("mtllib m.mtl\nusemtl m\nf 1 2 3", {{"m.mtl", "newmtl m\n" + body}});
}

Material material_from(const std::string& body) { return read_mtl(body).materials.at(0).material; }

std::vector<std::string> material_names(const MeshData& data) {
  std::vector<std::string> names;
  names.reserve(data.materials.size());
  for (const NamedMaterial& material : data.materials) names.push_back(material.name);
  return names;
}

// Several chunks of it. `gap` stands between words.
std::string random_obj(const std::string& gap, const std::string& line_end) {
  std::mt19937 random(8);
  std::string text;
  const auto add_line = [&](const char* keyword, int count, const auto& word) {
    text += keyword;
    for (int i = 0; i < count; ++i) text += gap + word();
    text += line_end;
  };
  const auto number = [&] { return std::to_string(static_cast<double>(random() % 2'000'000) / 1e5 - 10); };
  for (uint32_t count = 1; count <= 4000; ++count) {
    const auto index = [&] { return (random() % 2 == 0 ? "-" : "") + std::to_string(1 + random() % count); };
    add_line("v", 3, number);
    add_line("vt", 2, number);
    add_line("vn", 3, number);
    if (count % 700 == 1) add_line("g", 1, [&] { return "group" + std::to_string(count); });
    add_line("f", 3, [&] { return index().append("/").append(index()).append("/").append(index()); });
  }
  return text;
}

}  // namespace

TEST_CASE("numbers are read to the nearest double, in any spelling") {
  std::mt19937_64 random(6);
  double value = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = std::to_string(random() >> random() % 64);
    text.insert(random() % (text.size() + 1), ".");
    if (round % 5 == 0) text += "e-" + std::to_string(random() % 40);
    REQUIRE(Words(text).number(value));
    REQUIRE(value == std::strtod(text.c_str(), nullptr));
  }
  for (const char* half : {"-.5", "-0,5", "-5E-001", "-5.0D-1", "-0.5f", "\u22120.5", "-0.5,", "-0.5#x", "-000.50"}) {
    CHECK_MESSAGE((Words(half).number(value) && value == -0.5), half);
  }
  for (const char* broken : {"nan", "-nan(ind)", "-1.#IND00", "1.#QNAN", "+INF", "1e999"}) {
    CHECK_MESSAGE((Words(broken).number(value) && !std::isfinite(value)), broken);
  }
  CHECK((Words("1e-999").number(value) && value == 0));
  for (const char* other : {"", "-", ".", "1.2.3", "1,234.5", "1,2,3", "0x10", "1e", "+-1", "5mm"}) {
    CHECK_FALSE_MESSAGE(Words(other).number(value), other);
  }
}

TEST_CASE("a clean OBJ reads as tinyobjloader reads it") {
  const std::string text = random_obj(" ", "\n");
  const MeshData data = read_obj(text);
  tinyobj::ObjReader reader;
  REQUIRE(reader.ParseFromString(text, ""));
  size_t corner = 0;
  for (size_t node = 0; node < reader.GetShapes().size(); ++node) {
    const tinyobj::shape_t& shape = reader.GetShapes()[node];
    CHECK(data.nodes.at(node) == shape.name);
    size_t index_count = 0;
    for (const MeshSection& section : data.sections)
      index_count += std::cmp_equal(section.node, node) ? section.index_count : 0;
    CHECK(index_count == shape.mesh.indices.size());
    for (const tinyobj::index_t& index : shape.mesh.indices) {
      const float* position = &reader.GetAttrib().vertices[3 * static_cast<size_t>(index.vertex_index)];
      const float* uv = &reader.GetAttrib().texcoords[2 * static_cast<size_t>(index.texcoord_index)];
      const float* normal = &reader.GetAttrib().normals[3 * static_cast<size_t>(index.normal_index)];
      REQUIRE(is_near(data.positions[data.indices[corner]], {position[0], position[1], position[2]}, 1e-5));
      REQUIRE(is_near(at_corner(data, data.uvs, corner), {uv[0], uv[1]}, 1e-5));
      REQUIRE(is_near(at_corner(data, data.normals, corner++), {normal[0], normal[1], normal[2]}, 1e-5));
    }
  }
  CHECK(corner == data.indices.size());
}

TEST_CASE("chunks, threads, line ends and continued lines change neither a result nor an error's line") {
  const MeshData expected = read_obj(random_obj(" ", "\n"));
  for (const auto& [gap, line_end] : {std::pair{"\t ", "\r\n"}, {" ", "\r"}, {" \\ \r\n", " # C:\\\n"}}) {
    const std::string text = random_obj(gap, line_end);
    const MeshData data = read_obj(text, {}, 5);
    CHECK(corners_in(data) == corners_in(expected));
    CHECK(data.normals.indices == expected.normals.indices);
    const auto lines = std::count(text.begin(), text.end(), std::string_view(line_end).back());
    CHECK_REFUSED(read_obj(text + "f 1 2 x", {}, 5), "a.obj:" + std::to_string(lines + 1) + ":");
  }
}

TEST_CASE("one triangle, as different programs write it") {
  const std::vector<glm::dvec3> expected = corners_in(read_after_vertices("f 1 2 3"));
  std::string wide = "\xFF\xFE";
  for (const char c : std::string(kThreeVertices) + "f 1 2 3") wide.append({c, '\0'});
  for (const std::string_view text : std::initializer_list<std::string_view>{
           wide, "\uFEFFv 0 0 0\n\uFEFFv 1.5 0 0\nv 0 1 0\nf 1 2 3\n\x1A",
           "f 1 2 3\n  V 0 0 0 1\nV +15e-1 0 0\nV 0 1. 0",
           "# caf\xE9\nv 0 0 0#a\nv 1.5 0 0\nv 0 1 0 # b\nvp 1\nF -3/ -2// -1/0/0 # c"}) {
    const LoadedObj obj = read_obj(text);
    CHECK(corners_in(obj) == expected);
    CHECK(obj.warnings == "");
  }
  const LoadedObj commas = read_obj("v 0 0 0\nv 1,5 0 0\nv 0 1,0 0\nf 1 2 3");
  CHECK(corners_in(commas) == expected);
  CHECK(commas.warnings == "a.obj:2: warning: commas in numbers are read as decimal points\n");
}

TEST_CASE("a concave face takes its uvs along") {
  const MeshData data = read_obj("v 0 0 0\nv 4 2 0\nv 0 4 0\nv 1 2 0\nvt 1 2\nvt 0 4\nvt 4 2\nvt 0\nf 1/4 2/3 3/2 4/1");
  CHECK(std::count(data.indices.begin(), data.indices.end(), 3) == 2);
  for (size_t i = 0; i < 6; ++i) CHECK(at_corner(data, data.uvs, i) == glm::vec2(corners_in(data).at(i)));
}

TEST_CASE("OBJ nodes, smoothing groups, lines and points") {
  const MeshData data = read_after_vertices(
      "f 1 2 3\no my box\ng unused\ng lid #2 # note\ns 5\nf 1 2 3 1\ng\nl 1 2 3\np 1 2\ns OFF\nf 2 3 1");
  CHECK(data.nodes == std::vector<std::string>{"lid #2", "my box"});
  CHECK(data.smoothing_groups == std::vector<uint32_t>{0, 1, 1, 0});
  std::vector<std::tuple<Topology, uint32_t, int>> sections;
  sections.reserve(data.sections.size());
  for (const MeshSection& section : data.sections)
    sections.emplace_back(section.topology, section.index_count, section.node);
  CHECK(sections == decltype(sections){{Topology::triangles, 3, -1},
                                       {Topology::triangles, 6, 0},
                                       {Topology::lines, 4, 1},
                                       {Topology::points, 2, 1},
                                       {Topology::triangles, 3, 1}});
  const LoadedObj cloud = read_after_vertices("");
  CHECK(cloud.sections.at(0).topology == Topology::points);
  CHECK_MENTIONS(cloud.warnings, "no faces");
}

TEST_CASE("OBJ vertex colours are sRGB, in 0..1 or 0..255") {
  for (const char* text : {"v 0 0 0 1 0.2 0\nv 1 1 1\np 1 2", "v 0 0 0 255 51 0 255\nv 1 1 1\np 1 2"}) {
    const MeshData data = read_obj(text);
    CHECK(is_near(data.colors.values.at(0), glm::vec4(srgb(1, 0.2, 0), 1)));
    CHECK(data.colors.values.at(1) == glm::vec4(1));
  }
  CHECK_MENTIONS(read_obj("v 0 0 0 255 51 0\np 1").warnings, "0..255");
}

TEST_CASE("what an OBJ lacks is made up for, with a warning") {
  const LoadedObj obj = read_after_vertices("vn 0 0 1\nf 1/1/1 2/2/9 3/3\nf 1 2\nsurf 0 1\nvx 1");
  CHECK(at_corner(obj, obj.normals, 0) == glm::vec3(0, 0, 1));
  CHECK(at_corner(obj, obj.normals, 1) == glm::vec3(0));
  for (const char* words :
       {":5: warning: uv 1", ":5: warning: normal 9", ":6: warning: a face", "free-form", "\"vx\""}) {
    CHECK_MENTIONS(obj.warnings, words);
  }
}

TEST_CASE("a broken OBJ is refused with its line and value") {
  CHECK_REFUSED(read_after_vertices("f 1 2 70"), "a.obj:4: error: vertex 70 does not exist: the file has 3");
  CHECK_REFUSED(read_after_vertices("f 0 1 2"), "counted from 1");
  CHECK_REFUSED(read_after_vertices("f 1 2 -4\nv 1 1 1"), "3 before this line");
  CHECK_REFUSED(read_after_vertices("f 1 2 4294967297"), "4294967297");
  CHECK_REFUSED(read_after_vertices("vt 0 0\nf 1/1 2/1 3/2"), "uv 2 does not exist");
  CHECK_REFUSED(read_after_vertices("f 1 2 2.5"), "\"2.5\"");
  CHECK_REFUSED(read_after_vertices("v 0 -1.#IND 0"), "a.obj:4: error: the coordinate \"-1.#IND\"");
  CHECK_REFUSED(read_after_vertices("v 0 1"), "found the end of the line");
  CHECK_REFUSED(read_obj("solid cube"), "no vertices");
  CHECK_REFUSED(read_obj("\n<!DOCTYPE html>"), "web page");
  CHECK_REFUSED(read_obj("PK\x03\x04"), "unpack");
}

TEST_CASE("materials come in their libraries' order, and only used ones have their maps read") {
  const LoadedObj obj = read_after_vertices(
      "mtllib my first.MTL \"b c.mtl\" # both\nusemtl lost\nf 1 2 3\nusemtl Material #2\nf 1 2 3\nusemtl OLD OAK\nf 1 "
      "2 3",
      {{"my first.MTL", "newmtl unused\nmap_Kd no.png\nnewmtl  old oak \nmap_Kd oak.png"},
       {"b c.mtl", "newmtl Material #1\nnewmtl Material #2\nmap_Kd bark.png\nmap_Ke bark.png"}});
  CHECK(material_names(obj) == std::vector<std::string>{"old oak", "Material #2", "lost"});
  CHECK(obj.sections.at(0).material == 2);
  CHECK(obj.images == decltype(obj.images){{"bark.png", TexelKind::color}, {"oak.png", TexelKind::color}});
  CHECK_MENTIONS(obj.warnings, "a.obj:5: warning: no library defines the material \"lost\"");
  CHECK_MENTIONS(obj.warnings, "using \"old oak\"");

  const LoadedObj renamed = read_after_vertices("mtllib old.mtl\nusemtl m\nf 1 2 3", {{"a.mtl", "newmtl m\nNs 9"}});
  CHECK(renamed.materials.at(0).material.shininess == 9);
  CHECK_MENTIONS(renamed.warnings, "using \"a.mtl\"");
}

TEST_CASE("MTL colours and numbers") {
  const Material material = material_from("Ka 1 0 0\r\n\tkd\t0,8 .2 2e-1 # red\nKS 0.5\nKe 0 0 7\nNs 0.5\nTr 0.25");
  CHECK(is_near(material.color, srgb(0.8, 0.2, 0.2)));
  CHECK(is_near(material.specular, srgb(0.5, 0.5, 0.5)));
  CHECK(material.emissive == Color(0, 0, 1));
  CHECK(material.shininess == 1);
  CHECK(material.opacity == 0.75F);
  CHECK(material_from("").color == Color(1));
  CHECK(material_from("Kd 0 0 0").color == Color(0));
  CHECK(material_from("Kd 0 0 0\nmap_Kd a.png").color == Color(1));
  CHECK(material_from("Tr 1.000").opacity == 1);
  CHECK(material_from("d -halo 0.5\nTr 0").opacity == 0.5F);
  CHECK(is_near(material_from("Kd 255 51 0").color, srgb(1, 0.2, 0)));
  CHECK_MENTIONS(read_mtl("Kd\u00A01 0 0").warnings, "no-break space");
  CHECK_MENTIONS(read_mtl("Kd spectral x.rfl").warnings, "m.mtl:2: warning: Kd is ignored");
}

TEST_CASE("MTL maps and their options") {
  for (const char* line :
       {"map_Kd -s 2 3 -o 0.5 -clamp on my - 2.png", "MAP_KD -blendu off -clamp \"my - 2.png\" -o .5 0 0 -s 2 3 1",
        "map_Kd -mm 0 1 -o 0,5 -s 2 3 1 -imfchan r -clamp ON my - 2.png #note"}) {
    const LoadedObj obj = read_mtl(line);
    const Texture& texture = obj.materials.at(0).material.texture;
    CHECK(obj.images.begin()->first == "my - 2.png");
    CHECK(texture.transform * glm::vec3(1, 1, 1) == glm::vec2(2.5, 3));
    CHECK(texture.wrap_v == Wrap::clamp);
  }
  const LoadedObj obj = read_mtl("map_d mask.png\nmap_Bump b.png -bm 0.25\nmap_Ke glow.png\nmap_Ks unused.png");
  CHECK(obj.images == decltype(obj.images){
                          {"b.png", TexelKind::relief}, {"glow.png", TexelKind::color}, {"mask.png", TexelKind::mask}});
  CHECK(obj.materials[0].material.normal_scale == 0.25F);
  CHECK(obj.materials[0].material.emissive == Color(1));
  CHECK(material_from("map_Ke missing.png").emissive == Color(0));
  CHECK(read_mtl("bump b.png\nnorm n.png").images == decltype(obj.images){{"n.png", TexelKind::data}});
  const Material leaf = material_from("map_Kd leaf.png\nmap_d leaf.png");
  CHECK((!leaf.alpha_map && leaf.alpha_cutoff == 0.5F));
}

}  // namespace tessera::test
