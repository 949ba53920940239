#include "loaders/gltf/primitive.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "assets/mesh_check.hpp"
#include "base/text.hpp"
#include "loaders/gltf/accessors.hpp"

namespace tessera::gltf {
namespace {

enum class Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode mode_of(const Value& primitive) { return static_cast<Mode>(primitive["mode"].or_none().whole(4)); }

bool is_list(Mode mode) { return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles; }

Topology topology_of(const Value& primitive) {
  const Mode mode = mode_of(primitive);
  if (mode > Mode::triangle_fan) primitive.fail("there is no primitive mode " + std::to_string(static_cast<int>(mode)));
  if (mode == Mode::points) return Topology::points;
  return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

// Appends the lines or triangles of one strip, fan or loop.
void add_run(Mode mode, std::span<const uint32_t> run, std::vector<uint32_t>& list) {
  const auto add = [&](auto... at) { (list.push_back(run[at]), ...); };
  if (mode == Mode::line_loop || mode == Mode::line_strip) {
    for (size_t i = 0; i + 1 < run.size(); ++i) add(i, i + 1);
    if (mode == Mode::line_loop && run.size() > 1) add(run.size() - 1, 0);
    return;
  }
  for (size_t i = 0; i + 2 < run.size(); ++i) {
    mode == Mode::triangle_fan ? add(i + 1, i + 2, 0) : add(i, i + 1 + i % 2, i + 2 - i % 2);
  }
}

// Turns strips, fans and loops into lists, and drops corners that complete no primitive.
void make_list(Mode mode, RigShape& shape) {
  std::vector<uint32_t>& corners = shape.corners;
  if (is_list(mode)) return corners.resize(corners.size() - corners.size() % corners_of(shape.topology));
  std::vector<uint32_t> list;
  for (auto start = corners.begin(); start != corners.end();) {
    const auto end = std::find(start, corners.end(), kRestart);
    add_run(mode, {start, end}, list);
    start = end == corners.end() ? end : end + 1;
  }
  corners = std::move(list);
}

// Reads the attributes of a primitive or of a morph target.
struct AttributeReader {
  Document& document;
  Value attributes;
  size_t count;
  const DracoMesh* draco = nullptr;
  Value draco_ids;

  // Empty if there is none. Colours and the displacements of tangents may lack a fourth component.
  template <typename Element>
  std::vector<Element> read(const std::string& name, float fourth = 0) const {
    constexpr size_t kWanted = Element::length();
    const Value index = attributes[name];
    if (index.index_or_none("accessors") < 0) return {};
    const Accessor accessor(document, index);
    const size_t stored =
        accessor.components() == 3 || accessor.components() == kWanted + 1 ? accessor.components() : kWanted;
    if (stored > kWanted) index.forgive("the last number of each value of " + quoted(name) + " is ignored");

    std::vector<float> numbers;
    if (const Value id = draco_ids[name]) {
      numbers = from_draco(id, accessor, stored);
    } else if (accessor.count() < count) {
      index.forgive(quoted(name) + " has fewer values than there are positions, and is left out");
      return {};
    } else if (stored == kWanted) {
      return accessor.elements<Element>(count);
    } else {
      numbers.resize(count * stored);
      accessor.read(stored, numbers);
    }
    std::vector<Element> values(count, Element(fourth));
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < std::min(stored, kWanted); ++k) values[i][static_cast<int>(k)] = numbers[i * stored + k];
    }
    return values;
  }

  std::vector<float> from_draco(const Value& id, const Accessor& accessor, size_t components) const {
    const auto found = draco->attributes.find(static_cast<uint32_t>(id.whole(0)));
    if (found == draco->attributes.end() || found->second.components != components) {
      id.fail("the Draco data has no such attribute of " + std::to_string(components) + " numbers");
    }
    std::vector<float> numbers = found->second.values;
    if (found->second.is_integer && accessor.is_normalized()) {
      for (float& number : numbers) number = std::max(number / largest_of(accessor.type()), -1.0F);
    }
    return numbers;
  }
};

AttributeReader reader_of(Document& document, const Value& primitive, const DracoMesh* draco, size_t count) {
  return {document, primitive["attributes"], count, draco,
          draco != nullptr ? draco_extension(primitive).required("attributes") : Value()};
}

// Integer colours must be normalised, and can mean nothing else if a file forgets to say so.
glm::vec4 white_of(const Accessor& colors) {
  const bool is_unsigned = colors.type() == ComponentType::uint8 || colors.type() == ComponentType::uint16;
  const float white = is_unsigned && !colors.is_normalized() ? largest_of(colors.type()) : 1;
  return {white, white, white, colors.components() == 3 ? 1 : white};
}

}  // namespace

Value draco_extension(const Value& primitive) {
  Value draco = primitive.extension("KHR_draco_mesh_compression");
  return draco && primitive["attributes"]["POSITION"].follow("accessors")["bufferView"].or_none() ? Value() : draco;
}

DeclaredSize declared_size(Document& document, const Value& primitive) {
  const Value positions = primitive["attributes"]["POSITION"], indices = primitive["indices"];
  if (positions.index_or_none("accessors") < 0) return {};
  if (const Value draco = draco_extension(primitive)) {
    const DracoSize size = measure_draco(document.view(draco.required("bufferView")), draco.place());
    return {size.vertices, size.triangles};
  }
  const size_t vertices = Accessor(document, positions).count();
  const size_t corners = indices.index_or_none("accessors") >= 0 ? Accessor(document, indices).count() : vertices;
  return {vertices, corners / (mode_of(primitive) == Mode::triangles ? 3 : 1)};
}

RigShape read_shape(Document& document, const Value& primitive, const DracoMesh* draco) {
  const Accessor positions(document, primitive["attributes"]["POSITION"]);
  if (draco == nullptr) positions.check_count();
  const size_t count = draco != nullptr ? draco->vertex_count : positions.count();
  const AttributeReader reader = reader_of(document, primitive, draco, count);
  RigShape shape{.vertices = {.positions = reader.read<glm::vec3>("POSITION"),
                              .normals = reader.read<glm::vec3>("NORMAL"),
                              .uvs = reader.read<glm::vec2>("TEXCOORD_0"),
                              .second_uvs = reader.read<glm::vec2>("TEXCOORD_1"),
                              .colors = reader.read<glm::vec4>("COLOR_0", 1)},
                 .place = primitive.place()};
  if (shape.vertices.positions.empty()) return shape;
  if (!shape.vertices.normals.empty()) shape.vertices.tangents = reader.read<glm::vec4>("TANGENT", 1);
  if (!shape.vertices.colors.empty()) shape.white = white_of(Accessor(document, reader.attributes["COLOR_0"]));

  if (draco != nullptr) {
    shape.corners = draco->corners;
    return shape;
  }
  if (const Value indices = primitive["indices"]; indices.index_or_none("accessors") >= 0) {
    shape.corners = Accessor(document, indices).indices(count, !is_list(mode_of(primitive)));
  } else {
    shape.corners.resize(count);
    std::iota(shape.corners.begin(), shape.corners.end(), 0);
  }
  shape.topology = topology_of(primitive);
  make_list(mode_of(primitive), shape);
  return shape;
}

size_t count_joint_sets(const Value& primitive) {
  const Value attributes = primitive["attributes"];
  size_t count = 0;
  while (attributes["JOINTS_" + std::to_string(count)] && attributes["WEIGHTS_" + std::to_string(count)]) ++count;
  return count;
}

void read_joint_sets(Document& document, const Value& primitive, const DracoMesh* draco, size_t joint_count,
                     RigShape& shape) {
  const size_t count = shape.vertices.positions.size(), set_count = count_joint_sets(primitive);
  const AttributeReader reader = reader_of(document, primitive, draco, count);
  for (size_t index = 0; index < set_count; ++index) {
    const std::vector joints = reader.read<glm::vec4>("JOINTS_" + std::to_string(index));
    JointSet set{std::vector(count, glm::uvec4(0)), reader.read<glm::vec4>("WEIGHTS_" + std::to_string(index))};
    if (joints.empty() || set.weights.empty()) return;
    for (size_t i = 0; i < count; ++i) {
      for (int k = 0; k < 4; ++k) {
        if (set.weights[i][k] == 0) continue;
        const bool is_joint = joints[i][k] >= 0 && joints[i][k] < static_cast<double>(joint_count);
        if (!is_joint) primitive.fail("vertex " + std::to_string(i) + " names a joint that its skin does not have");
        set.joints[i][k] = static_cast<uint32_t>(joints[i][k]);
      }
    }
    shape.joint_sets.push_back(std::move(set));
  }
}

VertexArrays read_target(Document& document, const Value& target, const RigShape& shape) {
  const AttributeReader reader{document, target, shape.vertices.positions.size()};
  VertexArrays moves;
  const auto read = [&]<typename Element>(const char* name, std::vector<Element> VertexArrays::*attribute) {
    if (!(shape.vertices.*attribute).empty()) moves.*attribute = reader.read<Element>(name);
  };
  read("POSITION", &VertexArrays::positions);
  read("NORMAL", &VertexArrays::normals);
  read("TEXCOORD_0", &VertexArrays::uvs);
  read("TEXCOORD_1", &VertexArrays::second_uvs);
  read("TANGENT", &VertexArrays::tangents);
  read("COLOR_0", &VertexArrays::colors);
  return moves;
}

}  // namespace tessera::gltf
