#include <bit>
#include <cmath>

#include "loaders/ply.hpp"
#include "loaders/stl.hpp"
#include "support/memory_model.hpp"
#include "support/mesh_checks.hpp"

namespace tessera::test {
namespace {

struct LoadedScan : MeshData {
  std::string warnings;
};

LoadedScan read_stl(std::string_view bytes) {
  MemoryModel model("a.stl", bytes);
  return {load_stl(model), model.warnings};
}

LoadedScan read_ply(std::string_view bytes) {
  MemoryModel model("a.ply", bytes);
  return {load_ply(model), model.warnings};
}

template <typename T>
std::string packed(std::initializer_list<T> values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const T value : values) {
    auto copy = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
    bytes.append(copy.data(), copy.size());
  }
  return bytes;
}

std::vector<glm::dvec3> square_corners() {
  return {{0, 0, 0}, {1.5, 0, 0}, {1.5, 1, 0}, {0, 0, 0}, {1.5, 1, 0}, {0, 1, 0}};
}

std::string binary_square(std::string header, uint32_t count) {
  header.resize(80, ' ');
  return header + packed({count}) + packed<float>({0, 0, NAN, 0, 0, 0, 1.5, 0, 0, 1.5, 1, 0}) + "  " +
         packed<float>({0, 0, 0, -0.0F, 0, 0, 1.5, 1, 0, 0, 1, 0}) + "  ";
}

std::string text_ply(const std::string& more_header, const std::string& more_body) {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n" +
         more_header + "end_header\n0 0 0\n1.5 0 0\n1.5 1 0\n0 1 0\n" + more_body;
}

std::string ply_with_face(const std::string& face) {
  return text_ply("element face 1\nproperty list uchar int vertex_indices\n", face);
}

}  // namespace

TEST_CASE("binary PLY triangles may have other faces among them, and their faults are placed") {
  const auto ply = [](int last_corner) {
    return "ply\nformat binary_little_endian 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
           "property float z\nelement face 3\nproperty list uchar int vertex_indices\nend_header\n" +
           packed<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) + "\3" + packed({0, 1, 2}) + "\4" +
           packed({0, 1, 2, 3}) + "\3" + packed({3, 2, last_corner});
  };
  CHECK(read_ply(ply(1)).indices == std::vector<uint32_t>{0, 1, 2, 0, 1, 2, 0, 2, 3, 3, 2, 1});
  CHECK_REFUSED(read_ply(ply(4)), "face 2 of 3: vertex 4 does not exist");
  CHECK_REFUSED(read_ply(ply(-1)), "face 2 of 3: vertex -1 does not exist");
  CHECK_REFUSED(read_ply(ply(1).substr(0, ply(1).size() - 1)), "face 2 of 3: the file ends here");
}

TEST_CASE("binary STL is welded, whatever its header says") {
  for (const char* header : {"", "solid made by a CAD program\n facet normal vertex"}) {
    const LoadedScan stl = read_stl(binary_square(header, 2));
    CHECK(corners_in(stl) == square_corners());
    CHECK(stl.positions.size() == 4);
    CHECK(stl.warnings == "");
  }
  CHECK(corners_in(read_stl(binary_square("solid", 2) + "\r\n")) == square_corners());
  CHECK(corners_in(read_stl(binary_square("solid", 0))) == square_corners());
  CHECK_MENTIONS(read_stl(binary_square("solid", 1)).warnings, "the rest is ignored");
}

TEST_CASE("text STL may be all on one line") {
  const LoadedScan stl = read_stl(
      "solid left half facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1.5 0 0 vertex 1.5 1 0 endloop endfacet "
      "endsolid left half solid facet one facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1.5 1 0 vertex 0 1 0 "
      "endloop endfacet endsolid a solid part");
  CHECK(corners_in(stl) == square_corners());
  CHECK(stl.nodes == std::vector<std::string>{"left half", "facet one"});
  CHECK(stl.warnings == "");
}

TEST_CASE("text STL may have any number of empty solids on one line") {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += "solid a endsolid a ";
  text += "solid b facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet endsolid";
  CHECK(read_stl(text).nodes == std::vector<std::string>{"a", "b"});
}

TEST_CASE("text STL has a node for each solid") {
  const LoadedScan stl = read_stl(
      "\uFEFF  SOLID left half\r\nFACET NORMAL -1.#IND 0 0\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\nVERTEX 1,5E+000 0 0\r\n"
      "VERTEX 1.5 1 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID left half\r\n"
      "solid\nfacet outer loop vertex 0 0 0 vertex 1.5 1 0 vertex 0 1 0 end loop end facet\n");
  CHECK(corners_in(stl) == square_corners());
  CHECK(stl.nodes == std::vector<std::string>{"left half", "1"});
  CHECK(stl.sections.at(1).node == 1);
  CHECK_MENTIONS(stl.warnings, "a.stl:5: warning: commas");
  CHECK_MENTIONS(stl.warnings, "without \"endsolid\"");
}

TEST_CASE("a broken STL is refused") {
  CHECK_REFUSED(read_stl(binary_square("solid", 3)), "declares 3 triangles, but the file holds 2");
  CHECK_REFUSED(read_stl(binary_square("", UINT32_MAX)), "declares 4294967295");
  CHECK_REFUSED(read_stl(binary_square("", 2).replace(150, 4, packed<float>({INFINITY}))), "triangle 1");
  CHECK_REFUSED(read_stl("solid\nfacet\nvertex 0 0 0\nvertex 1 x 0"), "a.stl:4: error: expected a number, found \"x\"");
  CHECK_REFUSED(read_stl("solid\nfacet\nvertex 0 0 0\nendfacet"), "three vertices");
  CHECK_REFUSED(read_stl("solid\nfacet\nvertex 0 0 0\n"), "cut off");
  CHECK_REFUSED(read_stl("solid\nendsolid"), "no triangles");
  CHECK_REFUSED(read_stl("v 0 0 0"), "too short");
}

TEST_CASE("binary PLY in both byte orders, with faces first and things to pass over") {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    std::string bytes = std::string("ply\r\nformat binary_") + (order == std::endian::big ? "big" : "little") +
                        "_endian 1.0\r\nobj_info by hand\r\nelement face 1\r\nproperty uint8 flags\r\n"
                        "property list ushort uint vertex_index\r\nelement nothing 999999999999\r\nelement vertex 4\r\n"
                        "property short y\r\nproperty double x\r\nproperty float z\r\nproperty uchar red\r\n"
                        "property uchar green\r\nproperty uchar blue\r\nend_header\r\n\n" +
                        packed<uint16_t>({4}, order) + packed<uint32_t>({0, 1, 2, 3}, order);
    for (const size_t corner : {0, 1, 2, 5}) {
      const glm::dvec3 position = square_corners()[corner];
      bytes += packed({static_cast<int16_t>(position.y)}, order) + packed({position.x}, order) + packed({0.0F}, order) +
               packed<uint8_t>({255, 51, 0});
    }
    const LoadedScan ply = read_ply(bytes);
    CHECK(corners_in(ply) == square_corners());
    CHECK(is_near(at_corner(ply, ply.colors, 5), glm::vec4(srgb(1, 0.2, 0), 1)));
    CHECK(ply.warnings == "");
    CHECK_REFUSED(read_ply(bytes.substr(0, bytes.size() - 1)), "vertex 3 of 4: the file ends here");
  }
}

TEST_CASE("PLY faces, strips and edges") {
  CHECK(corners_in(read_ply(ply_with_face("\n4 0 1 2 3"))) == square_corners());
  const std::string strips = "element tristrips 1\nproperty list int int vertex_indices\n";
  CHECK(read_ply(text_ply(strips, "8 1 2 0 3 -1 0 1 2")).indices == std::vector<uint32_t>{1, 2, 0, 0, 2, 3, 0, 1, 2});

  const LoadedScan ply =
      read_ply(text_ply("comment TextureFile a b.png\nelement face 1\nproperty list uchar int vertex_indices\n"
                        "property list uchar float texcoord\nproperty float r\nproperty float g\nproperty float b\n"
                        "element edge 1\nproperty int vertex1\nproperty int vertex2\n",
                        "4 0 1 2 3 8 0 0 1.5 0 1.5 1 0 1 1 0.2 0\n1 3\n"));
  for (size_t i = 0; i < 6; ++i) CHECK(at_corner(ply, ply.uvs, i) == glm::vec2(square_corners()[i]));
  CHECK(is_near(at_corner(ply, ply.colors, 5), glm::vec4(srgb(1, 0.2, 0), 1)));
  CHECK(at_corner(ply, ply.colors, 6) == glm::vec4(1));
  CHECK(ply.materials.at(ply.sections.at(0).material).material.texture);
  CHECK(ply.sections.at(1).topology == Topology::lines);
}

TEST_CASE("a PLY point cloud keeps its attributes and drops the points that were not seen") {
  const LoadedScan ply = read_ply(
      "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
      "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\nelement face 0\n"
      "end_header\nnan nan nan 1 0 0 0 0\n1 2 3 0 1 0 0.5 0.25\n");
  CHECK(corners_in(ply) == std::vector<glm::dvec3>{{1, 2, 3}});
  CHECK(ply.sections.at(0).topology == Topology::points);
  CHECK(at_corner(ply, ply.normals, 0) == glm::vec3(0, 1, 0));
  CHECK(at_corner(ply, ply.uvs, 0) == glm::vec2(0.5, 0.25));
  CHECK_MENTIONS(ply.warnings, "1 in all");
}

TEST_CASE("a broken PLY is refused, and one with too much in it is warned about") {
  CHECK_REFUSED(read_ply(ply_with_face("3 0 1 4")), "a.ply:14: error: face 0 of 1: vertex 4 does not exist");
  CHECK_REFUSED(read_ply(ply_with_face("3 0 1 1.5")), "vertex 1.5");
  CHECK_REFUSED(read_ply(ply_with_face("4000000000 0 1 2")), "the end of the line");
  CHECK_REFUSED(read_ply(ply_with_face("-3 0 1 2")), "not a count");
  CHECK_REFUSED(read_ply(text_ply("element face 99999999999999\nproperty int a\n", "")),
                "a.ply:7: error: the header declares");
  CHECK_REFUSED(read_ply(text_ply("property flaot w\n", "")), "did you mean \"float\"");
  CHECK_REFUSED(read_ply(text_ply("element face -1\n", "")), "\"-1\"");
  CHECK_REFUSED(read_ply("ply\nformat ascii 1.0\n"), "end_header");
  CHECK_REFUSED(read_ply("OFF\n"), "not a PLY file");
  CHECK_MENTIONS(read_ply(text_ply("Created by hand\n", "")).warnings, "a.ply:7: warning: unknown statement");
  CHECK_MENTIONS(read_ply(ply_with_face("3 0 1 2 3")).warnings, "more values");
  CHECK_MENTIONS(read_ply(ply_with_face("3 0 1 2\n3 0 2 3")).warnings, "a.ply:15: warning: the file goes on");
}

}  // namespace tessera::test
