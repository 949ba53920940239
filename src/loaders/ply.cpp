#include "loaders/ply.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numeric>

#include "assets/mesh_check.hpp"
#include "base/huge_vector.hpp"
#include "loaders/ply_rows.hpp"
#include "loaders/triangulator.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

using PlyNames = std::initializer_list<std::string_view>;

std::optional<size_t> find_property(const PlyElement& element, PlyNames names, bool is_list = false) {
  for (const std::string_view name : names) {
    for (size_t i = 0; i < element.properties.size(); ++i) {
      const PlyProperty& property = element.properties[i];
      if (property.name == name && property.length_type.has_value() == is_list) return i;
    }
  }
  return std::nullopt;
}

// The properties that make up a vector, or none if any is missing.
std::vector<size_t> find_vector(const PlyElement& element, std::initializer_list<PlyNames> components) {
  std::vector<size_t> properties;
  for (const PlyNames names : components) {
    const std::optional<size_t> property = find_property(element, names);
    if (!property) return {};
    properties.push_back(*property);
  }
  return properties;
}

std::vector<size_t> find_color(const PlyElement& element) {
  return find_vector(element,
                     {{"red", "diffuse_red", "r"}, {"green", "diffuse_green", "g"}, {"blue", "diffuse_blue", "b"}});
}

// Faces wait here, since they may come before the vertices that cutting them into triangles needs.
struct PlyFaces {
  std::vector<uint32_t> corners, sizes;
  std::vector<glm::vec2> uvs;     // For each corner, or empty.
  std::vector<glm::vec4> colors;  // For each face, or empty.
  std::vector<int> textures;      // For each face, or empty.
};

class PlyReader {
 public:
  PlyReader(const PlyHeader& header, ModelSource& source)
      : header_(header), source_(source), file_{.file = source.path().string()}, rows_(header, source) {}

  MeshData read() && {
    const auto named = [&](std::string_view name) {
      const auto is_it = [&](const PlyElement& element) { return element.name == name && element.count > 0; };
      const auto found = std::find_if(header_.elements.begin(), header_.elements.end(), is_it);
      return found == header_.elements.end() ? nullptr : &*found;
    };
    const PlyElement *vertices = named("vertex"), *faces = named("face"), *strips = named("tristrips");
    const PlyElement* edges = named("edge");
    if (vertices == nullptr) throw Error(file_, "there are no vertices");
    check_mesh_limit(vertices->count, "vertices", file_);
    vertex_count_ = vertices->count;
    is_cloud_ = faces == nullptr && strips == nullptr && edges == nullptr;

    for (const PlyElement& element : header_.elements) {
      if (&element == vertices) {
        read_vertices(element);
      } else if (&element == faces) {
        read_faces(element);
      } else if (&element == strips && faces == nullptr) {
        read_strips(element);
      } else if (&element == edges) {
        read_edges(element);
      } else if (!element.properties.empty()) {
        for (uint64_t i = 0; i < element.count; ++i) rows_.read(element, i);
      }
    }
    rows_.finish();
    assemble();
    return std::move(data_);
  }

 private:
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

  void decode(std::vector<glm::vec4>& colors, const PlyElement& element) const {
    if (colors.empty()) return;
    const PlyType type = element.properties[find_color(element)[0]].type;
    const auto is_wide = [](const glm::vec4& color) { return color.r > 255 || color.g > 255 || color.b > 255; };
    if (type == PlyType::float32 || type == PlyType::float64) {
      decode_vertex_colors(colors, guess_color_scale(colors, source_));
    } else {
      decode_vertex_colors(colors,
                           size_of(type) > 1 && std::any_of(colors.begin(), colors.end(), is_wide) ? 65535 : 255);
    }
  }

  void read_vertices(const PlyElement& element) {
    const auto position = find_vector(element, {{"x"}, {"y"}, {"z"}});
    const auto normal = find_vector(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
    const auto uv = find_vector(element, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
    const auto color = find_color(element);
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
      append(data_.colors.values, color, element);
    }
    if (const size_t lost = element.count - data_.positions.size(); lost > 0) {
      source_.warn({file_, "points without a finite position are left out: " + std::to_string(lost) + " in all"});
    }
    decode(data_.colors.values, element);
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
    const std::optional<size_t> list = find_property(element, {"vertex_indices", "vertex_index"}, true);
    if (!list) fail_lacking(element, "list named vertex_indices");
    return *list;
  }

  void read_faces(const PlyElement& element) {
    const size_t corners = corner_list(element);
    const std::optional<size_t> uvs = find_property(element, {"texcoord"}, true);
    const std::optional<size_t> texture = find_property(element, {"texnumber"});
    const std::vector<size_t> color = find_color(element);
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
      append(faces_.colors, color, element);
    }
    decode(faces_.colors, element);
  }

  void add_corner_uvs(std::span<const double> numbers, size_t corners) {
    if (!numbers.empty() && numbers.size() != 2 * corners) rows_.fail("texcoord does not have two numbers a corner");
    for (size_t i = 0; i < numbers.size(); i += 2) faces_.uvs.emplace_back(numbers[i], numbers[i + 1]);
    faces_.uvs.resize(faces_.corners.size());
  }

  // An index of -1 starts a new strip, and every other triangle of a strip is written backwards.
  void read_strips(const PlyElement& element) {
    const size_t corners = corner_list(element);
    for (uint64_t row = 0; row < element.count; ++row) {
      rows_.read(element, row);
      const std::span<const double> strip = rows_.list(corners);
      for (size_t i = 0, length = 0; i < strip.size(); ++i) {
        length = strip[i] == -1 ? 0 : length + 1;
        if (length < 3) continue;
        const size_t first = i - 1 - length % 2, second = i - 2 + length % 2;
        for (const size_t corner : {first, second, i}) faces_.corners.push_back(vertex_index(strip[corner]));
        faces_.sizes.push_back(3);
      }
    }
  }

  void read_edges(const PlyElement& element) {
    const std::vector<size_t> ends = find_vector(element, {{"vertex1"}, {"vertex2"}});
    if (ends.empty()) fail_lacking(element, "vertex1 and vertex2");
    for (uint64_t i = 0; i < element.count; ++i) {
      rows_.read(element, i);
      for (const size_t end : ends) edges_.push_back(vertex_index(rows_.value(end)));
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
    const bool by_face = !faces_.colors.empty() && data_.colors.values.empty();
    const bool is_plain = faces_.uvs.empty() && faces_.textures.empty() && !by_face && !faces_.sizes.empty();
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
      for (const uint32_t corner : corners) {
        data_.indices.push_back(polygon[corner]);
        if (!faces_.uvs.empty()) data_.uvs.indices.push_back(first + corner);
        if (by_face) data_.colors.indices.push_back(face);
      }
      add_section(Topology::triangles, corners.size(),
                  faces_.textures.empty() ? default_material : faces_.textures[face]);
    }
    if (!data_.uvs.indices.empty()) data_.uvs.values = std::move(faces_.uvs);
    if (!data_.colors.indices.empty()) data_.colors.values = std::move(faces_.colors);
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

  void assemble() {
    add_triangles(header_.textures.empty() ? -1 : 0);
    data_.indices.insert(data_.indices.end(), edges_.begin(), edges_.end());
    if (!edges_.empty()) add_section(Topology::lines, edges_.size(), -1);
    pad(data_.uvs, glm::vec2(0));
    pad(data_.colors, glm::vec4(1));
    if (is_cloud_) {
      reserve_on_huge_pages(data_.indices, data_.positions.size());
      data_.indices.resize(data_.positions.size());
      std::iota(data_.indices.begin(), data_.indices.end(), 0);
      add_section(Topology::points, data_.indices.size(), -1);
    }
    for (const auto& [name, place] : header_.textures) {
      Material& material = data_.materials.emplace_back(NamedMaterial{name, {}}).material;
      if (!data_.uvs.values.empty()) material.texture.image = source_.texture(name, place, {});
    }
  }

  const PlyHeader& header_;
  ModelSource& source_;
  const Place file_;
  PlyRows rows_;
  uint64_t vertex_count_ = 0;
  bool is_cloud_ = false;
  PlyFaces faces_;
  std::vector<uint32_t> edges_;
  MeshData data_;
};

}  // namespace

MeshData load_ply(ModelSource& source) {
  const std::string file = source.path().string();
  refuse_impostor(source.bytes(), file);
  std::string converted;
  const PlyHeader header = read_ply_header(source.bytes(), file, converted);
  if (header.stray_line) source.warn(*header.stray_line);
  return PlyReader(header, source).read();
}

}  // namespace tessera
