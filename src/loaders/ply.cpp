#include "loaders/ply.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "assets/doubled_faces.hpp"
#include "assets/mesh_check.hpp"
#include "base/huge_vector.hpp"
#include "base/text.hpp"
#include "loaders/ply_colors.hpp"
#include "loaders/ply_rows.hpp"
#include "loaders/strays.hpp"
#include "loaders/triangulator.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

// Faces wait here, since they may come before the vertices that cutting them into triangles needs.
struct PlyFaces {
  std::vector<uint32_t> corners, sizes;
  std::vector<glm::vec2> uvs;  // For each corner, or empty.
  std::vector<int> textures;   // For each face, or empty.
  bool has_corner_colors = false;
};

class PlyReader {
 public:
  PlyReader(const PlyHeader& header, ModelSource& source, PlyLines layout)
      : header_(header),
        source_(source),
        file_{.file = source.path().string()},
        rows_(header, file_.file, layout, warnings_) {}

  // It keeps its warnings, since this may prove to be the wrong layout.
  void read_rows() {
    const auto named = [&](std::string_view name) {
      const auto is_it = [&](const PlyElement& element) { return element.name == name && element.count > 0; };
      const auto found = std::find_if(header_.elements.begin(), header_.elements.end(), is_it);
      return found == header_.elements.end() ? nullptr : &*found;
    };
    const PlyElement *vertices = named("vertex"), *faces = named("face"), *strips = named("tristrips");
    const PlyElement *edges = named("edge"), *materials = named("material"), *chunks = named("chunk");
    if (vertices == nullptr) throw Error(file_, "there are no vertices");
    check_mesh_limit(vertices->count, "vertices", file_);
    vertex_count_ = vertices->count;
    is_cloud_ = faces == nullptr && strips == nullptr && edges == nullptr;
    if (edges != nullptr && (faces != nullptr || strips != nullptr) && !check_ends(*edges)) edges = nullptr;
    if (!source_.scalar_name().empty()) find_scalars(*vertices, faces);

    const bool is_packed = PackedSplats::holds(*vertices);
    if (is_packed || vertices->find({"f_dc_0"})) {
      advise(*vertices,
             "Gaussian splats are drawn as plain points: their sizes, opacities and changes of colour with the view "
             "are left out");
    }

    PackedSplats splats;
    for (const PlyElement& element : header_.elements) {
      if (is_packed && &element == chunks) {
        splats.read_chunks(element, rows_);
      } else if (is_packed && &element == vertices) {
        splats.read_vertices(element, rows_, source_.color_space(), data_);
      } else if (&element == vertices) {
        read_vertices(element);
      } else if (&element == faces) {
        read_faces(element);
      } else if (&element == strips && faces == nullptr) {
        read_strips(element);
      } else if (&element == edges) {
        read_edges(element);
      } else if (&element == materials && !element.properties.empty()) {
        read_materials(element);
      } else if (!element.properties.empty()) {
        pass_over(element);
      }
    }
    rows_.finish();
  }

  uint64_t rows_in_step() const { return rows_.rows_in_step(); }

  void pass_on_warnings() {
    for (Diagnostic& warning : warnings_) source_.warn(std::move(warning));
    warnings_.clear();
  }

  MeshData assemble() && {
    choose_colors();
    add_triangles(header_.textures.empty() ? -1 : 0);
    add_edges();
    if (is_cloud_) {
      reserve_on_huge_pages(data_.indices, data_.positions.size());
      data_.indices.resize(data_.positions.size());
      std::iota(data_.indices.begin(), data_.indices.end(), 0);
      add_section(Topology::points, data_.indices.size(), -1);
    }
    for (const auto& [name, place] : header_.textures) {
      Material& material = data_.materials.emplace_back(NamedMaterial{name, {}}).material;
      if (data_.uvs.values.empty()) {
        source_.warn(advisory(place, "the texture " + quoted(name) + " is not drawn, as the model has no uvs"));
      } else {
        material.texture.image = source_.texture(name, place, {});
      }
    }
    mark_doubled_faces(data_, polygons_);
    advise_of_strays(data_, source_);
    return std::move(data_);
  }

 private:
  void advise(const PlyElement& element, std::string message) {
    warnings_.push_back(advisory({.file = file_.file, .line = element.line}, std::move(message)));
  }

  [[noreturn]] void fail_lacking(const PlyElement& element, const std::string& what) const {
    throw Error({.file = file_.file, .line = element.line}, "the " + element.name + " element has no " + what);
  }

  template <typename Vector>
  [[gnu::always_inline]] void append(std::vector<Vector>& values, const std::vector<size_t>& properties,
                                     const PlyElement& element) const {
    if (properties.empty()) return;
    if (values.capacity() == 0) reserve_on_huge_pages(values, element.count);
    Vector& value = values.emplace_back();
    for (int i = 0; i < Vector::length(); ++i) {
      value[i] = static_cast<typename Vector::value_type>(i < std::ssize(properties) ? rows_.value(properties[i]) : 1);
    }
  }

  static std::optional<size_t> find_corners(const PlyElement& element) {
    return element.find({"vertex_indices", "vertex_index"}, true);
  }

  static std::vector<size_t> find_ends(const PlyElement& edges) {
    return edges.find_vector({{"vertex1"}, {"vertex2"}});
  }

  bool check_ends(const PlyElement& edges) {
    if (!find_ends(edges).empty() || find_corners(edges)) return true;
    warnings_.push_back({{.file = file_.file, .line = edges.line},
                         "the edge element has no vertex1 and vertex2, so the edges are left out"});
    return false;
  }

  void find_scalars(const PlyElement& vertices, const PlyElement* faces) {
    const std::string name = lower_case(source_.scalar_name());
    vertex_scalar_ = vertices.find({name});
    if (!vertex_scalar_ && faces != nullptr) face_scalar_ = faces->find({name});
    if (vertex_scalar_ || face_scalar_ || name == "x" || name == "y" || name == "z") return;
    std::vector<std::string> names;
    for (const PlyElement* element : {&vertices, faces}) {
      if (element == nullptr) continue;
      for (const PlyProperty& property : element->properties) {
        if (!property.length_type) names.push_back(property.name);
      }
    }
    throw Error(file_, "no vertex or face has the property " + quoted(source_.scalar_name()) + "; they have " +
                           quoted_list(names));
  }

  void pass_over(const PlyElement& element) {
    if (element.count > 0 && find_corners(element))
      advise(element, "the " + quoted(element.name) + " element is not drawn");
    for (uint64_t i = 0; i < element.count; ++i) rows_.read(element, i);
  }

  void read_materials(const PlyElement& element) {
    material_colors_ = PlyColors(element);
    for (uint64_t i = 0; i < element.count; ++i) {
      rows_.read(element, i);
      material_colors_.take(rows_);
    }
  }

  void read_vertices(const PlyElement& element) {
    const auto position = element.find_vector({{"x"}, {"y"}, {"z"}});
    const auto normal = element.find_vector({{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
    const auto uv = element.find_vector({{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
    vertex_colors_ = PlyColors(element);
    if (position.empty()) fail_lacking(element, "x, y and z");
    for (uint64_t i = 0; i < element.count; ++i) {
      rows_.read(element, i);
      append(data_.positions, position, element);
      if (!is_position(data_.positions.back())) {
        // Depth cameras write a point for each pixel, and NaN where they saw nothing.
        if (!is_cloud_) throw Error(rows_.place(), position_fault("vertex", i));
        data_.positions.pop_back();
        continue;
      }
      append(data_.normals.values, normal, element);
      append(data_.uvs.values, uv, element);
      vertex_colors_.take(rows_);
      if (vertex_scalar_) data_.scalars.values.push_back(rows_.value(*vertex_scalar_));
    }
    if (const size_t lost = element.count - data_.positions.size(); lost > 0) {
      warnings_.push_back(
          {file_, "points without a finite position are left out: " + std::to_string(lost) + " in all"});
    }
  }

  uint32_t vertex_index(double value) const {
    if (value >= 0 && value < static_cast<double>(vertex_count_) && value == std::floor(value)) {
      return static_cast<uint32_t>(value);
    }
    const bool is_whole = std::abs(value) < 1e18 && value == std::floor(value);
    rows_.fail("vertex " + (is_whole ? std::to_string(static_cast<int64_t>(value)) : std::to_string(value)) +
               " does not exist: the file has " + std::to_string(vertex_count_) + ", counted from 0");
  }

  size_t corner_list(const PlyElement& element) const {
    const std::optional<size_t> list = find_corners(element);
    if (!list) fail_lacking(element, "list named vertex_indices");
    return *list;
  }

  void read_faces(const PlyElement& element) {
    const size_t corners = corner_list(element);
    const std::optional<size_t> uvs = element.find({"texcoord"}, true);
    const std::optional<size_t> texture = element.find({"texnumber"});
    face_colors_ = PlyColors(element);
    faces_.has_corner_colors = face_colors_.has_corner_colors();
    // The header's count is no more than the file's length allows.
    reserve_on_huge_pages(faces_.corners, std::min<uint64_t>(3 * element.count, header_.body.size()));
    reserve_on_huge_pages(faces_.sizes, element.count);
    for (uint64_t i = 0; i < element.count; ++i) {
      i += rows_.take_triangles(element, element.count - i, vertex_count_, faces_.corners);
      faces_.sizes.resize(i, 3);
      if (i == element.count) break;
      rows_.read(element, i);
      const size_t size = rows_.list(corners).size();
      faces_.sizes.push_back(static_cast<uint32_t>(size));
      for (const double corner : rows_.list(corners)) faces_.corners.push_back(vertex_index(corner));
      if (uvs) add_corner_uvs(rows_.list(*uvs), size);
      if (texture) {
        const double number = rows_.value(*texture);
        const bool exists = number >= 0 && number < static_cast<double>(header_.textures.size());
        faces_.textures.push_back(exists ? static_cast<int>(number) : -1);
      }
      face_colors_.take_face(rows_, size);
      if (face_scalar_) data_.scalars.values.push_back(rows_.value(*face_scalar_));
    }
  }

  void add_corner_uvs(std::span<const double> numbers, size_t corners) {
    if (!numbers.empty() && numbers.size() != 2 * corners) rows_.fail("texcoord does not have two numbers a corner");
    for (size_t i = 0; i < numbers.size(); i += 2) faces_.uvs.emplace_back(numbers[i], numbers[i + 1]);
    faces_.uvs.resize(faces_.corners.size());
  }

  // An index of -1 starts a new strip, and every other triangle of a strip is written backwards.
  void read_strips(const PlyElement& element) {
    const size_t corners = corner_list(element);
    face_colors_ = PlyColors(element);
    for (uint64_t row = 0; row < element.count; ++row) {
      rows_.read(element, row);
      const std::span<const double> strip = rows_.list(corners);
      for (size_t i = 0, length = 0; i < strip.size(); ++i) {
        length = strip[i] == -1 ? 0 : length + 1;
        if (length < 3) continue;
        const size_t first = i - 1 - length % 2, second = i - 2 + length % 2;
        for (const size_t corner : {first, second, i}) faces_.corners.push_back(vertex_index(strip[corner]));
        faces_.sizes.push_back(3);
        face_colors_.take(rows_);
      }
    }
  }

  // An edge has two ends, or a list of the vertices that it runs through.
  void read_edges(const PlyElement& element) {
    const std::vector<size_t> ends = find_ends(element);
    const std::optional<size_t> list = ends.empty() ? find_corners(element) : std::nullopt;
    if (ends.empty() && !list) fail_lacking(element, "vertex1 and vertex2");
    edge_colors_ = PlyColors(element);
    for (uint64_t i = 0; i < element.count; ++i) {
      rows_.read(element, i);
      for (const size_t end : ends) edges_.push_back(vertex_index(rows_.value(end)));
      const std::span<const double> path = list ? rows_.list(*list) : std::span<const double>();
      for (size_t k = 1; k < path.size(); ++k)
        edges_.insert(edges_.end(), {vertex_index(path[k - 1]), vertex_index(path[k])});
      for (size_t k = 1; k < ends.size() + path.size(); ++k) edge_colors_.take(rows_);
    }
  }

  // Programs that write colours for both vertices and faces fill those that the model lacks with one colour.
  void choose_colors() {
    materials_ = std::move(material_colors_).decoded({}, source_);
    std::vector<glm::vec4>& colors = data_.colors.values;
    if (colors.empty()) colors = std::move(vertex_colors_).decoded(materials_, source_);
    has_vertex_colors_ = !colors.empty();
    const std::vector<glm::vec4> of_faces = std::move(face_colors_).decoded(materials_, source_);
    if (of_faces.empty()) return;
    const bool vertices_vary = !is_one_color(colors);
    const bool faces_vary = !is_one_color(of_faces);
    if (has_vertex_colors_ && !faces_vary &&
        (of_faces[0] == glm::vec4(1) || (!vertices_vary && of_faces[0] == colors[0]))) {
      return;
    }
    if (!has_vertex_colors_ || (!vertices_vary && (faces_vary || colors[0] == glm::vec4(1)))) {
      first_face_color_ = static_cast<uint32_t>(colors.size());
      colors.insert(colors.end(), of_faces.begin(), of_faces.end());
    } else {
      source_.warn(advisory(file_, "the faces' colours are not drawn, as the vertices have their own"));
    }
  }

  void add_section(Topology topology, size_t index_count, int material) {
    if (data_.sections.empty() || data_.sections.back().topology != topology ||
        data_.sections.back().material != material) {
      data_.sections.push_back({.topology = topology, .material = material});
    }
    data_.sections.back().index_count += static_cast<uint32_t>(index_count);
  }

  void add_triangles(int default_material) {
    check_mesh_limit(faces_.corners.size() / 3, "triangles", file_);
    const bool by_face = first_face_color_.has_value();
    const bool is_plain =
        faces_.uvs.empty() && faces_.textures.empty() && !by_face && !face_scalar_ && !faces_.sizes.empty();
    if (is_plain && std::ranges::all_of(faces_.sizes, [](uint32_t size) { return size == 3; })) {
      data_.indices = std::move(faces_.corners);
      return add_section(Topology::triangles, data_.indices.size(), default_material);
    }
    Triangulator triangulator;
    data_.indices.reserve(faces_.corners.size());
    for (uint32_t face = 0, first = 0; face < faces_.sizes.size(); first += faces_.sizes[face++]) {
      if (faces_.sizes[face] < 3) continue;
      const std::span<const uint32_t> polygon(&faces_.corners[first], faces_.sizes[face]);
      const std::span<const uint32_t> corners = triangulator.cut(polygon, data_.positions);
      if (corners.size() > 3) {
        polygons_.push_back({static_cast<uint32_t>(data_.indices.size()), static_cast<uint32_t>(corners.size())});
      }
      for (const uint32_t corner : corners) {
        data_.indices.push_back(polygon[corner]);
        if (!faces_.uvs.empty()) data_.uvs.indices.push_back(first + corner);
        if (by_face)
          data_.colors.indices.push_back(*first_face_color_ + (faces_.has_corner_colors ? first + corner : face));
        if (face_scalar_) data_.scalars.indices.push_back(face);
      }
      add_section(Topology::triangles, corners.size(),
                  faces_.textures.empty() ? default_material : faces_.textures[face]);
    }
    if (!data_.uvs.indices.empty()) data_.uvs.values = std::move(faces_.uvs);
    if (face_scalar_ && data_.indices.empty()) data_.scalars = {};
    if (by_face && data_.indices.empty()) data_.colors.values.resize(*first_face_color_);
    if (triangulator.gave_up()) source_.warn({file_, std::string(kTangledPolygonWarning)});
    if (std::any_of(faces_.sizes.begin(), faces_.sizes.end(), [](uint32_t size) { return size < 3; })) {
      source_.warn({file_, "faces with fewer than three corners are left out"});
    }
  }

  // Gives the corners that have no value of their own a plain one.
  template <typename T>
  void pad(Attribute<T>& attribute, const T& plain) const {
    if (attribute.indices.empty()) return;
    attribute.indices.resize(data_.indices.size(), static_cast<uint32_t>(attribute.values.size()));
    attribute.values.push_back(plain);
  }

  void add_edges() {
    if (edges_.empty()) return;
    Attribute<glm::vec4>& colors = data_.colors;
    const std::vector<glm::vec4> own = std::move(edge_colors_).decoded(materials_, source_);
    if (!own.empty() && colors.indices.empty()) {
      // The triangles keep their vertices' colours, or get a white one.
      colors.indices = has_vertex_colors_ ? data_.indices : std::vector<uint32_t>(data_.indices.size());
      if (!has_vertex_colors_) colors.values.emplace_back(1);
    }
    for (const glm::vec4& color : own) {
      colors.indices.insert(colors.indices.end(), 2, static_cast<uint32_t>(colors.values.size()));
      colors.values.push_back(color);
    }
    if (own.empty() && has_vertex_colors_ && !colors.indices.empty()) {
      colors.indices.insert(colors.indices.end(), edges_.begin(), edges_.end());
    }
    data_.indices.insert(data_.indices.end(), edges_.begin(), edges_.end());
    add_section(Topology::lines, edges_.size(), -1);
    pad(data_.uvs, glm::vec2(0));
    pad(colors, glm::vec4(1));
    pad(data_.scalars, std::numeric_limits<double>::quiet_NaN());
  }

  const PlyHeader& header_;
  ModelSource& source_;
  const Place file_;
  std::vector<Diagnostic> warnings_;
  PlyRows rows_;
  uint64_t vertex_count_ = 0;
  bool is_cloud_ = false;
  PlyFaces faces_;
  std::vector<uint32_t> edges_;
  PlyColors vertex_colors_, face_colors_, edge_colors_, material_colors_;
  std::vector<glm::vec4> materials_;  // Only their colours.
  bool has_vertex_colors_ = false;
  std::optional<uint32_t> first_face_color_;           // In the mesh's colours, if the faces' are drawn.
  std::optional<size_t> vertex_scalar_, face_scalar_;  // The property that the user asks for.
  std::vector<CutPolygon> polygons_;
  MeshData data_;
};

// Absent if the text does not hold just the values that its header declares. Throws Error instead if it fits this
// layout for more rows than the other did, since the fault is then here.
std::optional<MeshData> read_flowing_rows(const PlyHeader& header, ModelSource& source, uint64_t rows_to_beat) {
  PlyReader reader(header, source, PlyLines::flowing);
  try {
    reader.read_rows();
  } catch (const Error&) {
    if (reader.rows_in_step() <= rows_to_beat) return std::nullopt;
    reader.pass_on_warnings();
    throw;
  }
  reader.pass_on_warnings();
  return std::move(reader).assemble();
}

}  // namespace

MeshData load_ply(ModelSource& source) {
  const std::string file = source.path().string();
  refuse_impostor(source.bytes(), file);
  std::string converted;
  const PlyHeader header = read_ply_header(source.bytes(), file, converted);
  if (header.stray_line) source.warn(*header.stray_line);
  PlyReader reader(header, source, PlyLines::one_a_row);
  try {
    reader.read_rows();
  } catch (const Error&) {
    if (std::optional<MeshData> data =
            header.byte_order ? std::nullopt : read_flowing_rows(header, source, reader.rows_in_step())) {
      return std::move(*data);
    }
    reader.pass_on_warnings();
    throw;
  }
  reader.pass_on_warnings();
  return std::move(reader).assemble();
}

}  // namespace tessera
