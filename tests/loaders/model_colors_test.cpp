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
  const Painted unmarked = stl_with("", {1, 2});
  CHECK(unmarked.colors.values.empty());
  CHECK_MENTIONS(unmarked.warnings, "may be colours");
}

TEST_CASE("each solid of a text STL may have a colour") {
  const std::string facet = "facet outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet\n";
  MemoryModel model("a.stl", "solid a\ncolor 0 1 0\n" + facet + "endsolid\nsolid b\n" + facet + "endsolid\n");
  const Painted stl{load_stl(model), {}};
  CHECK(stl.color(0) == kPureGreen);
  CHECK(stl.color(3) == kPureWhite);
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
}

TEST_CASE("OBJ vertex colours may stand in comments") {
  const Painted painted = obj_with("#MRGB ffff0000ff00ff00\n#MRGB 000000ff\n");
  CHECK(painted.colors.values == std::vector<glm::vec4>{kPureRed, kPureGreen, kPureBlue});
  CHECK(painted.warnings == "");
  CHECK(obj_with("v 2 2 2\n#MRGB ffff0000\n").colors.values ==
        std::vector<glm::vec4>{kPureWhite, kPureWhite, kPureWhite, kPureRed});
  CHECK_MENTIONS(obj_with("#MRGB ffff00\n").warnings, "a.obj:5: warning: the vertex colours in #MRGB comments are not");
  CHECK_MENTIONS(obj_with("#MRGB " + std::string(32, '1') + "\n").warnings, "more of them than vertices");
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
  CHECK_MENTIONS(obj_with("", "map_Kd a.png\n").warnings, "the model has no uvs");
  CHECK(obj_with("", "Ka 1 1 1\nNi 1.45\nTf 1 1 1\nPm 0\nPc 0\nillum 2\n").warnings == "");
}

TEST_CASE("a stray point is named") {
  std::string grid;
  for (int i = 0; i < 99; ++i) grid += std::to_string(i % 10) + " " + std::to_string(i / 10) + " 0\n";
  CHECK(ply_with(ply_vertices(100), grid + "50 0 0\n").warnings == "");
  CHECK_MENTIONS(ply_with(ply_vertices(100), grid + "5000 0 0\n").warnings, "stray");
}

}  // namespace tessera::test
