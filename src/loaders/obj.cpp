#include "loaders/obj.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "assets/doubled_faces.hpp"
#include "assets/mesh_builder.hpp"
#include "assets/mesh_check.hpp"
#include "base/huge_vector.hpp"
#include "base/text.hpp"
#include "loaders/model_text.hpp"
#include "loaders/mtl_libraries.hpp"
#include "loaders/obj_chunk.hpp"
#include "loaders/strays.hpp"
#include "loaders/triangulator.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

constexpr size_t kObjChunkBytes = size_t{96} << 10;

std::vector<ObjChunk> split_into_chunks(std::string_view text) {
  std::vector<ObjChunk> chunks;
  chunks.reserve(text.size() / kObjChunkBytes + 1);
  while (!text.empty()) {
    chunks.emplace_back().text = text.substr(0, Lines::start_after(text, kObjChunkBytes));
    text.remove_prefix(chunks.back().text.size());
  }
  return chunks;
}

// Tells each chunk what comes before it, and returns the totals.
ObjCounts accumulate_counts(std::vector<ObjChunk>& chunks, const Place& file) {
  ObjCounts total;
  for (ObjChunk& chunk : chunks) {
    chunk.before = total;
    for (size_t list = 0; list < kObjListCount; ++list) total.values[list] += chunk.own.values[list];
    total.lines += chunk.own.lines;
  }
  if (total.values[kObjPositions] == 0) throw Error(file, "there are no vertices; is this a Wavefront OBJ file?");
  if (total.lines >= std::numeric_limits<int>::max()) throw Error(file, "the file is past the limit of 2^31 lines");
  check_mesh_limit(*std::max_element(total.values.begin(), total.values.end()), "vertices, uvs or normals", file);
  return total;
}

// Numbers names in the order in which they are first asked for.
class NameNumbers {
 public:
  int operator[](const std::string& name) {
    return numbers_.try_emplace(name, static_cast<int>(numbers_.size())).first->second;
  }

 private:
  std::map<std::string, int> numbers_;
};

// Follows the statements in file order, to give each element its material, node and smoothing group.
class ObjSections {
 public:
  explicit ObjSections(MeshData& data) : data_(data) {}

  void add(const ObjChunk& chunk) {
    size_t done = 0;
    for (const ObjStatement& statement : chunk.statements) {
      add_indices(statement.first_index - done);
      done = statement.first_index;
      apply(statement);
    }
    add_indices(chunk.indices[kObjPositions].size() - done);
  }

  /// A section's `material` indexes these.
  const std::vector<NameAtLine>& used_materials() const { return used_materials_; }
  const std::vector<NameAtLine>& libraries() const { return libraries_; }

 private:
  void apply(const ObjStatement& statement) {
    using Kind = ObjStatement::Kind;
    switch (statement.kind) {
      case Kind::triangles: next_.topology = Topology::triangles; break;
      case Kind::lines: next_.topology = Topology::lines; break;
      case Kind::points: next_.topology = Topology::points; break;
      case Kind::material: new_material_ = &statement; break;
      case Kind::object: new_node_ = object_ = &statement; break;
      case Kind::group: new_node_ = statement.text.empty() && object_ != nullptr ? object_ : &statement; break;
      case Kind::smoothing: smoothing_group_ = group_named(statement.text); break;
      case Kind::library: libraries_.push_back({statement.text, statement.line}); break;
    }
  }

  uint32_t group_named(const std::string& name) {
    const bool off = name == "off" || name == "null" || name.find_first_not_of('0') == std::string::npos;
    return off ? 0 : static_cast<uint32_t>(group_numbers_[name]) + 1;
  }

  // A name gets its number only once an element has it.
  void number_new_names() {
    if (const ObjStatement* material = std::exchange(new_material_, nullptr)) {
      next_.material = material->text.empty() ? -1 : material_numbers_[material->text];
      if (next_.material == std::ssize(used_materials_)) used_materials_.push_back({material->text, material->line});
    }
    if (const ObjStatement* node = std::exchange(new_node_, nullptr)) {
      next_.node = node->text.empty() ? -1 : node_numbers_[node->text];
      if (next_.node == std::ssize(data_.nodes)) data_.nodes.push_back(node->text);
    }
  }

  void add_indices(size_t count) {
    if (count == 0) return;
    number_new_names();
    const MeshSection* last = data_.sections.empty() ? nullptr : &data_.sections.back();
    if (last == nullptr || last->topology != next_.topology || last->material != next_.material ||
        last->node != next_.node) {
      data_.sections.push_back(next_);
    }
    data_.sections.back().index_count += static_cast<uint32_t>(count);
    if (next_.topology != Topology::triangles) return;
    if (smoothing_group_) {
      data_.smoothing_groups.resize(triangle_count_, 0);
      data_.smoothing_groups.resize(triangle_count_ + count / 3, *smoothing_group_);
    }
    triangle_count_ += count / 3;
  }

  MeshData& data_;
  MeshSection next_;
  const ObjStatement *new_material_ = nullptr, *new_node_ = nullptr, *object_ = nullptr;
  std::optional<uint32_t> smoothing_group_;
  size_t triangle_count_ = 0;
  NameNumbers material_numbers_, node_numbers_, group_numbers_;
  std::vector<NameAtLine> used_materials_, libraries_;
};

// Replaces the fans of polygons with their proper triangles.
void cut_polygons(ObjChunk& chunk, std::span<const glm::dvec3> positions, const Place& file) {
  Triangulator triangulator;
  std::vector<uint32_t> corners;
  for (const ObjChunk::Polygon& polygon : chunk.polygons) {
    std::span<const uint32_t> triangles;
    for (std::vector<uint32_t>& indices : chunk.indices) {
      if (indices.empty()) continue;
      uint32_t* fan = &indices[polygon.first_index];
      corners.resize(polygon.corner_count);
      for (size_t i = 0; i < corners.size(); ++i) corners[i] = fan[i < 2 ? i : 3 * i - 4];
      if (triangles.empty()) triangles = triangulator.cut(corners, positions);
      for (const uint32_t corner : triangles) *fan++ = corners[corner];
    }
  }
  if (triangulator.gave_up()) {
    chunk.oddities[static_cast<size_t>(ObjOddity::tangled_polygon)] = {file, std::string(kTangledPolygonWarning)};
  }
}

void gather_indices(std::vector<ObjChunk>& chunks, MeshData& data, const Place& file, ThreadPool& pool) {
  size_t count = 0;
  for (const ObjChunk& chunk : chunks) count += chunk.indices[kObjPositions].size();
  check_mesh_limit(count / 3, "triangles", file);
  pool.for_each(chunks.size(), [&](size_t i, int) { cut_polygons(chunks[i], data.positions, file); });

  const std::array lists = {&data.indices, &data.uvs.indices, &data.normals.indices};
  pool.for_ranges(lists.size(), chunks.size() > 1 ? 1 : lists.size(), [&](size_t begin, size_t end) {
    for (size_t list = begin; list < end; ++list) {
      for (const ObjChunk& chunk : chunks) {
        if (lists[list]->empty() && !chunk.indices[list].empty()) reserve_on_huge_pages(*lists[list], count);
        lists[list]->insert(lists[list]->end(), chunk.indices[list].begin(), chunk.indices[list].end());
      }
    }
  });
}

void gather_colors(const std::vector<ObjChunk>& chunks, MeshData& data, ModelSource& source, ThreadPool& pool) {
  std::vector<glm::vec4>& colors = data.colors.values;
  for (const ObjChunk& chunk : chunks) {
    if (chunk.colors.empty()) continue;
    colors.resize(data.positions.size(), kNoVertexColor);
    std::copy(chunk.colors.begin(), chunk.colors.end(), &colors[chunk.before.values[kObjPositions]]);
  }
  const float scale = guess_color_scale(colors, source);
  pool.for_ranges(colors.size(), kMeshGrain, [&](size_t begin, size_t end) {
    decode_vertex_colors(std::span(colors).subspan(begin, end - begin), scale, source.color_space());
  });
}

void report_oddities(const std::vector<ObjChunk>& chunks, ModelSource& source) {
  for (size_t kind = 0; kind < static_cast<size_t>(ObjOddity::count); ++kind) {
    const auto first = std::find_if(chunks.begin(), chunks.end(),
                                    [&](const ObjChunk& chunk) { return !chunk.oddities[kind].message.empty(); });
    if (first != chunks.end()) source.warn(first->oddities[kind]);
  }
}

// Scanners write point clouds as bare vertices, with a normal for each or none.
void make_point_cloud(MeshData& data, const ObjCounts& total) {
  const size_t count = data.positions.size();
  data.indices.resize(count);
  std::iota(data.indices.begin(), data.indices.end(), 0);
  data.sections = {{.topology = Topology::points, .index_count = static_cast<uint32_t>(count)}};
  data.uvs = {};
  data.normals.values.resize(total.values[kObjNormals] == count ? count : 0);
}

std::vector<CutPolygon> polygons_in(const std::vector<ObjChunk>& chunks) {
  std::vector<CutPolygon> polygons;
  size_t before = 0;
  for (const ObjChunk& chunk : chunks) {
    for (const auto& [first_index, corner_count] : chunk.polygons) {
      polygons.push_back({static_cast<uint32_t>(before + first_index), static_cast<uint32_t>(3 * (corner_count - 2))});
    }
    before += chunk.indices[kObjPositions].size();
  }
  return polygons;
}

std::vector<const PolypaintLine*> polypaint_in(const std::vector<ObjChunk>& chunks) {
  std::vector<const PolypaintLine*> lines;
  for (const ObjChunk& chunk : chunks) {
    for (const PolypaintLine& line : chunk.polypaint) lines.push_back(&line);
  }
  return lines;
}

// The first material that has `is_faulty(material, section, first_index)` for a section of its own, or null.
template <typename Test>
const NamedMaterial* find_material(const MeshData& data, const Test& is_faulty) {
  size_t first = 0;
  for (const MeshSection& section : data.sections) {
    const NamedMaterial* const named = section.material < 0 ? nullptr : &data.materials[section.material];
    if (named != nullptr && is_faulty(named->material, section, first)) return named;
    first += section.index_count;
  }
  return nullptr;
}

void advise_of_unmapped_textures(const MeshData& data, ModelSource& source) {
  const bool has_uvs = !data.uvs.values.empty();
  const auto lacks_uvs = [&](const Material& material, const MeshSection& section, size_t first) {
    if (!material.texture && !material.alpha_map && !material.normal_map && !material.emissive_map) return false;
    if (!has_uvs) return true;
    // Exporters give no uvs to the loose edges of a textured model.
    if (section.topology != Topology::triangles) return false;
    const std::span uvs(&data.uvs.indices[first], section.index_count);
    return std::ranges::find(uvs, data.uvs.values.size() - 1) != uvs.end();
  };
  const NamedMaterial* const named = find_material(data, lacks_uvs);
  if (named == nullptr) return;
  source.warn(advisory({.file = source.path().string()}, std::string(has_uvs ? "some faces have" : "the model has") +
                                                             " no uvs (\"vt\"), so each map of " + quoted(named->name) +
                                                             " shows as one colour there"));
}

void advise_of_blackened_colors(const MeshData& data, ModelSource& source) {
  if (data.colors.values.empty()) return;
  const auto is_painted = [&](uint32_t vertex) {
    const Color color(data.colors.values[vertex]);
    return color != Color(0) && color != Color(1);
  };
  const auto hides_paint = [&](const Material& material, const MeshSection& section, size_t first) {
    return material.color == Color(0) &&
           std::ranges::any_of(std::span(&data.indices[first], section.index_count), is_painted);
  };
  if (const NamedMaterial* const named = find_material(data, hides_paint)) {
    source.warn(advisory(
        {.file = source.path().string()},
        "the vertex colours do not show, as they are multiplied by the black \"Kd\" of " + quoted(named->name)));
  }
}

}  // namespace

MeshData load_obj(ModelSource& source, ThreadPool& pool) {
  const Place file{.file = source.path().string()};
  refuse_impostor(source.bytes(), file.file);
  std::string converted;
  std::vector<ObjChunk> chunks = split_into_chunks(as_utf8(source.bytes(), converted));
  pool.for_each(chunks.size(), [&](size_t i, int) { count_obj_chunk(chunks[i]); });
  const ObjCounts total = accumulate_counts(chunks, file);

  // Uvs and normals end with a zero, for the corners that have none.
  MeshData data;
  const auto make_room = [](auto& values, size_t count) {
    reserve_on_huge_pages(values, count);
    values.resize(count);
  };
  make_room(data.positions, total.values[kObjPositions]);
  if (total.values[kObjUvs] > 0) make_room(data.uvs.values, total.values[kObjUvs] + 1);
  if (total.values[kObjNormals] > 0) make_room(data.normals.values, total.values[kObjNormals] + 1);
  pool.for_each(chunks.size(), [&](size_t i, int) { parse_obj_chunk(chunks[i], total, file.file, data); });

  gather_indices(chunks, data, file, pool);
  report_oddities(chunks, source);
  gather_colors(chunks, data, source, pool);
  if (data.indices.empty()) {
    source.warn({file, "there are no faces, so the vertices are drawn as points"});
    make_point_cloud(data, total);
  } else {
    ObjSections sections(data);
    for (const ObjChunk& chunk : chunks) sections.add(chunk);
    load_obj_materials(sections.libraries(), sections.used_materials(), source, pool, data);
  }
  apply_polypaint(polypaint_in(chunks), source, data);
  mark_doubled_faces(data, polygons_in(chunks));
  advise_of_unmapped_textures(data, source);
  advise_of_blackened_colors(data, source);
  advise_of_strays(data, source);
  return data;
}

}  // namespace tessera
