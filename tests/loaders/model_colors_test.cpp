// The colours that STL, PLY, OBJ and MTL files carry besides the usual ones, and advisories about what is not drawn.
#include <cstring>

#include "loaders/obj.hpp"
#include "loaders/ply.hpp"
#include "loaders/stl.hpp"
#include "support/memory_model.hpp"
#include "support/mesh_checks.hpp"

namespace tessera::test {
namespace {

constexpr glm::vec4 kPureRed(1, 0, 0, 1), kPureGreen(0, 1, 0, 1), kPureBlue(0, 0, 1, 1), kPureWhite(1);

struct Painted : MeshData {
  std::string warnings;

  glm::vec4 color(size_t corner) const { return at_corner(*this, colors, corner); }
};

// A facet for each of `spare`, side by side.
Painted stl_with(std::string header, std::initializer_list<uint16_t> spare) {
  header.resize(80, ' ');
  const auto append = [&](const auto& value) { header.append(reinterpret_cast<const char*>(&value), sizeof(value)); };
  append(static_cast<uint32_t>(spare.size()));
  for (float x = 0; const uint16_t bits : spare) {
    append(std::array<float, 12>{0, 0, 1, x, 0, 0, x + 1, 0, 0, x, 1, 0});
    append(bits);
    ++x;
  }
  MemoryModel model("a.stl", header);
  return {load_stl(model), model.warnings};
}

std::string ply_properties(const std::string& type, std::initializer_list<const char*> names) {
  std::string text;
  for (const char* name : names) text.append("property ").append(type).append(" ").append(name).append("\n");
  return text;
}

std::string ply_rgb() { return ply_properties("uchar", {"red", "green", "blue"}); }
std::string ply_vertices(int count) {
  return "element vertex " + std::to_string(count) + "\n" + ply_properties("float", {"x", "y", "z"});
}
std::string ply_two_faces() { return "element face 2\nproperty list uchar int vertex_indices\n"; }

Painted ply_with(const std::string& header, const std::string& body) {
  MemoryModel model("a.ply", "ply\nformat ascii 1.0\n" + header + "end_header\n" + body);
  return {load_ply(model), model.warnings};
}

Painted obj_with(const std::string& more, const std::string& material = "") {
  MemoryModel model("a.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n" + more + "usemtl m\nf 1 2 3\n",
                    {{"m.mtl", "newmtl m\n" + material}});
  ThreadPool pool(1);
  return {load_obj(model, pool), model.warnings};
}

}  // namespace

TEST_CASE("STL facets have colours in three dialects") {
  const Painted viscam = stl_with("", {0xfc00, 0x801f, 0x001f});
  CHECK(viscam.color(2) == kPureRed);
  CHECK(viscam.color(3) == kPureBlue);
  CHECK(viscam.color(6) == kPureWhite);

  const Painted magics = stl_with(std::string("part COLOR=\0\xff\0\xff", 15), {0x001f, 0x7c00, 0x8000, 0x0010});
  CHECK(magics.color(0) == kPureRed);
  CHECK(magics.color(3) == kPureBlue);
  CHECK(magics.color(6) == kPureGreen);
  CHECK(is_near(magics.color(9), glm::vec4(srgb(132 / 255.0, 0, 0), 1)));

  CHECK(magics.warnings == "");
  CHECK_MENTIONS(stl_with("COLOR=\xff\x01\x01\x40", {0x8000}).warnings, "the alpha of its colours is not drawn");

  CHECK(stl_with("COLOR=\x7f\x7f\x7f MATERIAL=", {0x801f, 0x83e0}).color(0) == kPureRed);
}

TEST_CASE("an STL of one colour has it as a material, and filler is no colour") {
  const Painted red = stl_with("", {0xfc00, 0xfc00});
  CHECK(red.colors.values.empty());
  CHECK(red.materials.at(0).material.color == Color(1, 0, 0));
  for (const uint16_t filler : std::initializer_list<uint16_t>{0, 0x2020, 0xcccc, 0xffff}) {
    const Painted plain = stl_with("", {filler, filler});
    CHECK((plain.colors.values.empty() && plain.materials.empty() && plain.warnings.empty()));
  }
  CHECK(stl_with("COLOR=none", {0, 0}).materials.empty());
  const Painted unmarked = stl_with("", {1, 2});
  CHECK(unmarked.colors.values.empty());
  CHECK_MENTIONS(unmarked.warnings, "may be colours");
}

TEST_CASE("each solid of a text STL may have a colour") {
  const std::string facet = "facet outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet\n";
  MemoryModel model("a.stl", "solid a\ncolor 0 1 0 0.5\n" + facet + "endsolid\nsolid b\n" + facet + "endsolid\n");
  const Painted stl{load_stl(model), {}};
  CHECK(stl.color(0) == kPureGreen);
  CHECK(stl.color(3) == kPureWhite);
  CHECK_MENTIONS(model.warnings, "a.stl:2: warning: the alpha of its colours");
}

TEST_CASE("PLY faces' colours win over vertices of one colour") {
  const std::string header = ply_vertices(4) + ply_rgb() + ply_two_faces() + ply_rgb();
  const std::string rest = "1 0 0 9 9 9\n1 1 0 9 9 9\n0 1 0 9 9 9\n3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n";
  const Painted by_face = ply_with(header, "0 0 0 9 9 9\n" + rest);
  CHECK(by_face.color(0) == kPureRed);
  CHECK(by_face.color(3) == kPureBlue);
  CHECK(by_face.warnings == "");
  const Painted by_vertex = ply_with(header, "0 0 0 0 255 0\n" + rest);
  CHECK(by_vertex.color(0) == kPureGreen);
  CHECK_MENTIONS(by_vertex.warnings, "the faces' colours are not drawn");
}

TEST_CASE("a PLY's one colour for all faces is named if it is lost") {
  const auto warnings = [](const std::string& color) {
    return ply_with(ply_vertices(3) + ply_rgb() + ply_two_faces() + ply_rgb(),
                    "0 0 0 9 9 9\n1 0 0 9 9 9\n1 1 0 9 9 9\n3 0 1 2 " + color + "\n3 0 1 2 " + color + "\n")
        .warnings;
  };
  CHECK_MENTIONS(warnings("255 0 0"), "the faces' colours are not drawn");
  CHECK(warnings("9 9 9") == "");
  CHECK(warnings("255 255 255") == "");
}

TEST_CASE("PLY corners and strips have colours") {
  const std::string square = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
  const std::string header = ply_vertices(4) + ply_two_faces() + "property list uchar float color\n";
  const Painted wedges = ply_with(header, square + "3 0 1 2 9 1 0 0 0 1 0 0 0 1\n3 0 2 3 3 0 1 0\n");
  CHECK(wedges.color(0) == kPureRed);
  CHECK(wedges.color(2) == kPureBlue);
  CHECK(wedges.color(5) == kPureGreen);
  CHECK(wedges.warnings == "");
  CHECK_MENTIONS(ply_with(header, square + "3 0 1 2 6 1 0 0 0 1 0\n3 0 2 3 0\n").warnings, "\"color\" may hold");

  const Painted strips =
      ply_with(ply_vertices(4) + "element tristrips 2\nproperty list int int vertex_indices\n" + ply_rgb(),
               square + "4 0 1 3 2 255 0 0\n3 0 1 2 0 0 255\n");
  CHECK(strips.color(5) == kPureRed);
  CHECK(strips.color(6) == kPureBlue);
}

TEST_CASE("PLY colours have other names and types") {
  const auto point = [](const std::string& properties, const std::string& values) {
    return ply_with(ply_vertices(1) + properties, "0 0 0 " + values + "\n");
  };
  for (const std::string& properties : {ply_properties("uchar", {"colour_red", "colour_green", "colour_blue"}),
                                        ply_properties("uchar", {"color_r", "color_g", "color_b"}),
                                        ply_properties("float", {"scalar_Red", "scalar_Green", "scalar_Blue"})}) {
    const Painted ply = point(properties, "0 255 0");
    CHECK(ply.color(0) == kPureGreen);
    CHECK(ply.warnings == "");
  }
  CHECK(point(ply_properties("char", {"red", "green", "blue"}), "0 0 -1").color(0) == kPureBlue);
  CHECK_MENTIONS(point("property uchar paint_red\n", "9").warnings, "a.ply:3: warning: the property \"paint_red\"");
  CHECK(point("property uchar measured\n", "9").warnings == "");
}

TEST_CASE("PLY edges that cannot be read are left out of a mesh") {
  const std::string edges = "element edge 1\n" + ply_properties("int", {"source", "target"});
  const std::string corners = "0 0 0\n1 0 0\n1 1 0\n";
  const Painted ply = ply_with(ply_vertices(3) + edges + ply_two_faces(), corners + "0 1\n3 0 1 2\n3 1 2 0\n");
  CHECK(ply.indices == std::vector<uint32_t>{0, 1, 2, 1, 2, 0});
  CHECK_MENTIONS(ply.warnings, "a.ply:7: warning: the edge element has no vertex1 and vertex2");
  CHECK_REFUSED(ply_with(ply_vertices(3) + edges, corners + "0 1\n"), "no vertex1 and vertex2");
}

TEST_CASE("PLY edges and materials have colours") {
  const std::string square = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
  const std::string edges = "element edge 1\n" + ply_properties("int", {"vertex1", "vertex2"}) + ply_rgb();
  const Painted wired = ply_with(ply_vertices(4) + ply_two_faces() + edges, square + "3 0 1 2\n3 0 2 3\n1 3 0 255 0\n");
  CHECK(wired.color(5) == kPureWhite);
  CHECK(wired.color(6) == kPureGreen);
  CHECK(wired.color(7) == kPureGreen);
  CHECK(ply_with(ply_vertices(4) + edges, square + "1 3 255 0 0\n").color(1) == kPureRed);

  const std::string materials = "property int material_index\nelement material 2\n" + ply_rgb();
  const Painted named =
      ply_with(ply_vertices(4) + ply_two_faces() + materials, square + "3 0 1 2 1\n3 0 2 3 0\n255 0 0\n0 0 255\n");
  CHECK(named.color(0) == kPureBlue);
  CHECK(named.color(3) == kPureRed);
}

TEST_CASE("PLY splats and packed colours") {
  const Painted splat =
      ply_with(ply_vertices(1) + ply_properties("float", {"f_dc_0", "f_dc_1", "f_dc_2"}), "0 0 0 1 0 -9\n");
  CHECK(is_near(splat.color(0), glm::vec4(srgb(0.7820948, 0.5, 0), 1)));
  CHECK_MENTIONS(splat.warnings, "a.ply:3: warning: Gaussian splats are drawn as plain points");

  const Painted chunked =
      ply_with("element chunk 1\n" + ply_properties("float", {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"}) +
                   "element vertex 1\n" + ply_properties("uint", {"packed_position", "packed_color"}),
               "1 2 3 4 5 6\n" + std::to_string(0xffe007ff) + " " + std::to_string(0x00ff0080) + "\n");
  CHECK(chunked.positions == std::vector<glm::dvec3>{{4, 2, 6}});
  CHECK(chunked.color(0) == kPureGreen);

  CHECK(ply_with(ply_vertices(1) + "property uint rgb\n", "0 0 0 16711680\n").color(0) == kPureRed);
  CHECK(ply_with(ply_vertices(1) + "property float rgb\n", "0 0 0 9.147676e-41\n").color(0) == kPureGreen);
}

TEST_CASE("PLY rows may run over several lines, if the values add up") {
  const std::string header = ply_vertices(2) + ply_rgb();
  const Painted ply = ply_with(header, "1 2 3\n255 0 0\n4 5\n6 0 0 255\n");
  CHECK(ply.positions == std::vector<glm::dvec3>{{1, 2, 3}, {4, 5, 6}});
  CHECK(ply.color(1) == kPureBlue);
  CHECK(ply.warnings == "");
  CHECK(ply_with(header, "1 2 3 255 0 0 4 5 6 0 0 255\n").positions == ply.positions);
  CHECK_REFUSED(ply_with(header, "1.000 2.000 3.000 255 0\n4 5 6 0 0 255\n"), "a.ply:11: error: vertex 0 of 2");
  CHECK_REFUSED(ply_with(header, "1 2 3\n255 0 0\n4 5 6\n0 x 255\n"), "a.ply:14: error: vertex 1 of 2");
  CHECK_REFUSED(ply_with(header, "1 2 3\n255 0 0\n4.0 5.0 6.0\n"), "vertex 1 of 2: the file ends here");
}

TEST_CASE("OBJ vertex colours may stand in comments") {
  const Painted painted = obj_with("#MRGB ffff0000ff00ff00\n#MRGB 000000ff\n");
  CHECK(painted.colors.values == std::vector<glm::vec4>{kPureRed, kPureGreen, kPureBlue});
  CHECK(painted.warnings == "");
  CHECK(obj_with("v 2 2 2\n#MRGB ffff0000\n").colors.values ==
        std::vector<glm::vec4>{kPureWhite, kPureWhite, kPureWhite, kPureRed});
  CHECK_MENTIONS(obj_with("#MRGB ffff00\n").warnings, "a.obj:5: warning: the vertex colours in #MRGB comments are not");
  CHECK_MENTIONS(obj_with("#MRGB " + std::string(32, '1') + "\n").warnings, "more of them than vertices");
  CHECK(obj_with("# MRGB block\n# MRGB\tffff0000ff00ff00000000ff\n#\n").colors.values == painted.colors.values);
  CHECK_MENTIONS(obj_with("#MRGB ffff0000\n", "Kd 0 0 0\n").warnings, "multiplied by the black \"Kd\" of \"m\"");
}

TEST_CASE("a map on faces without uvs is named") {
  for (const char* map : {"map_Kd a.png", "map_d a.png", "norm a.png", "bump a.png", "map_Ke a.png"}) {
    CHECK_MENTIONS(obj_with("", map).warnings, "the model has no uvs");
    CHECK_MENTIONS(obj_with("vt 0 0\nusemtl m\nf 1/1 2/1 3/1\n", map).warnings, "some faces have no uvs");
  }
  MemoryModel model("a.obj",
                    "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1 2 3\nusemtl m\nf 1/1 2/1 3/1\nl 1 2\n",
                    {{"m.mtl", "newmtl m\nmap_Kd a.png\n"}});
  ThreadPool pool(1);
  load_obj(model, pool);
  CHECK(model.warnings == "");
}

TEST_CASE("an MTL material may mean to have no highlight") {
  const auto specular = [](const std::string& more) {
    return obj_with("", "Ks 1 1 1\n" + more).materials.at(0).material.specular;
  };
  for (const char* dull : {"Ns 0", "Ns 50\nillum 0", "illum 1"}) CHECK(specular(dull) == Color(0));
  for (const char* shiny : {"", "Ns 0.5", "illum 2", "illum 1\nillum 4"}) CHECK(specular(shiny) == Color(1));
}

TEST_CASE("what an MTL file asks for in vain is named") {
  CHECK_MENTIONS(obj_with("", "Kd 1 0 0\nd 0\n").warnings, "m.mtl:3: warning: the material \"m\" is invisible");
  CHECK_MENTIONS(obj_with("", "map_Ks a.png\n").warnings, "m.mtl:2: warning: a map of the highlight's colour");
  CHECK_MENTIONS(obj_with("", "Pm 1\n").warnings, "metal (\"Pm\") is not drawn");
  CHECK_MENTIONS(obj_with("", "Kt 0.9 0.9 0.9\n").warnings, "transmitted light (\"Kt\")");
  CHECK_MENTIONS(obj_with("", "map_Pc a.png\n").warnings, "a map (\"map_Pc\") is not drawn");
  CHECK(obj_with("", "Ka 1 1 1\nNi 1.45\nTf 1 1 1\nKt 0 0 0\nmap_aat on\nPm 0\nPc 0\nillum 2\n").warnings == "");
}

TEST_CASE("a stray point is named") {
  std::string grid;
  for (int i = 0; i < 99; ++i) grid += std::to_string(i % 10) + " " + std::to_string(i / 10) + " 0\n";
  CHECK(ply_with(ply_vertices(100), grid + "50 0 0\n").warnings == "");
  CHECK_MENTIONS(ply_with(ply_vertices(100), grid + "5000 0 0\n").warnings, "stray");
}

}  // namespace tessera::test
