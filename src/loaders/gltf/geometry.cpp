#include "loaders/gltf/geometry.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "loaders/gltf/accessors.hpp"
#include "loaders/gltf/vertices.hpp"

namespace tessera::gltf {
namespace {

Place place_of_primitive(int mesh, size_t primitive) {
  return place_of("meshes", mesh, "/primitives/" + std::to_string(primitive));
}

size_t listed_corners(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  return primitive.indices >= 0 ? model.accessors[primitive.indices].count : vertex_count(model, primitive);
}

std::span<const double> morph_weights_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  return node.weights.empty() ? model.meshes[node.mesh].weights : node.weights;
}

// A small file can use one large mesh many times over, so everything is counted before anything is read.
void check_drawn_size(const tinygltf::Model& model, const NodeTree& tree) {
  size_t vertices = 0, primitives = 0, morphed = 0;
  const auto check = [](size_t count, size_t limit, const std::string& what) {
    if (count <= limit) return;
    throw Error({.pointer = "/nodes"}, "the nodes draw more than the limit of " + std::to_string(limit) + " " + what);
  };
  for (const DrawnNode& drawn : tree.drawn) {
    const tinygltf::Node& node = model.nodes[drawn.index];
    const auto targets =
        std::ranges::count_if(morph_weights_of(model, node), [](double weight) { return weight != 0; });
    for (const tinygltf::Primitive& primitive : model.meshes[node.mesh].primitives) {
      vertices += vertex_count(model, primitive);
      primitives += 1 + listed_corners(model, primitive) / (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1);
      morphed += vertex_count(model, primitive) * targets;
      check(vertices, kMaxDrawnElements, "vertices");
      check(primitives, kMaxDrawnElements, "triangles, lines and points");
      check(morphed, 8 * kMaxDrawnElements, "morphed vertices");
    }
  }
}

// Turns strips, fans and loops into lists, and drops corners that complete no primitive.
Topology make_list(int mode, std::vector<uint32_t>& corners, const Place& place) {
  const size_t count = corners.size();
  std::vector<uint32_t> list;
  const auto add = [&](auto... at) { (list.push_back(corners[at]), ...); };
  switch (mode) {
    case TINYGLTF_MODE_POINTS: return Topology::points;
    case TINYGLTF_MODE_LINE: corners.resize(count / 2 * 2); return Topology::lines;
    case TINYGLTF_MODE_TRIANGLES: corners.resize(count / 3 * 3); return Topology::triangles;
    case TINYGLTF_MODE_LINE_LOOP:
    case TINYGLTF_MODE_LINE_STRIP:
      for (size_t i = 0; i + 1 < count; ++i) add(i, i + 1);
      if (mode == TINYGLTF_MODE_LINE_LOOP && count > 1) add(count - 1, 0);
      corners = std::move(list);
      return Topology::lines;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
    case TINYGLTF_MODE_TRIANGLE_FAN:
      for (size_t i = 0; i + 2 < count; ++i) {
        mode == TINYGLTF_MODE_TRIANGLE_FAN ? add(i + 1, i + 2, 0) : add(i, i + 1 + i % 2, i + 2 - i % 2);
      }
      corners = std::move(list);
      return Topology::triangles;
    default: throw Error(place, "there is no primitive mode " + std::to_string(mode));
  }
}

class GeometryReader {
 public:
  GeometryReader(const Document& document, const NodeTree& tree, ModelSource& source)
      : document_(document), model_(document.model()), tree_(tree), source_(source) {}

  void add_node(const DrawnNode& drawn) {
    const tinygltf::Node& node = model_.nodes[drawn.index];
    const Pose pose{tree_.model_from_node[drawn.index], morph_weights_of(model_, node), joints_of(node.skin)};
    data_.nodes.push_back(drawn.path);
    const std::vector<tinygltf::Primitive>& primitives = model_.meshes[node.mesh].primitives;
    for (size_t i = 0; i < primitives.size(); ++i) add_primitive(primitives[i], pose, place_of_primitive(node.mesh, i));
  }

  MeshData finish() {
    // glTF has what lacks normals drawn flat, which is smoothing group 0.
    if (lacks_normals_) data_.smoothing_groups.resize(triangles_);
    return std::move(data_);
  }

 private:
  std::span<const glm::dmat4> joints_of(int skin_index) {
    if (skin_index < 0) return {};
    const auto [known, is_new] = skins_.try_emplace(skin_index);
    if (!is_new) return known->second;
    const tinygltf::Skin& skin = model_.skins[skin_index];
    const std::vector<glm::mat4> joint_from_mesh =
        skin.inverseBindMatrices >= 0
            ? read_elements<glm::mat4>(document_, skin.inverseBindMatrices, skin.joints.size())
            : std::vector(skin.joints.size(), glm::mat4(1));
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      known->second.push_back(tree_.model_from_node[skin.joints[i]] * glm::dmat4(joint_from_mesh[i]));
    }
    return known->second;
  }

  void add_primitive(const tinygltf::Primitive& primitive, const Pose& pose, const Place& place) {
    const size_t count = vertex_count(model_, primitive);
    if (count == 0) {
      if (!std::exchange(warned_, true)) source_.warn({place, "a primitive has no positions, and is left out"});
      return;
    }
    const Vertices vertices = read_vertices(document_, primitive, pose, place);
    std::vector<uint32_t> corners;
    if (primitive.indices >= 0) {
      corners = read_indices(document_, primitive.indices, count);
    } else {
      corners.resize(count);
      std::iota(corners.begin(), corners.end(), 0);
    }
    const Topology topology = make_list(primitive.mode, corners, place);
    if (corners.empty()) return;
    if (topology == Topology::triangles) {
      triangles_ += corners.size() / 3;
      lacks_normals_ |= vertices.normals.empty();
      for (size_t i = 0; vertices.mirrored && i < corners.size(); i += 3) std::swap(corners[i + 1], corners[i + 2]);
    }
    const auto first = static_cast<uint32_t>(data_.positions.size());
    for (const uint32_t corner : corners) data_.indices.push_back(first + corner);
    data_.sections.push_back({topology, static_cast<uint32_t>(corners.size()), primitive.material,
                              static_cast<int>(data_.nodes.size() - 1)});
    append(vertices);
  }

  // An attribute that only some primitives have is filled in for the others.
  void append(const Vertices& vertices) {
    const size_t first = data_.positions.size();
    data_.positions.insert(data_.positions.end(), vertices.positions.begin(), vertices.positions.end());
    const auto extend = [&]<typename T>(Attribute<T>& all, const std::vector<T>& more, float filler) {
      if (all.values.empty() && more.empty()) return;
      all.values.resize(data_.positions.size(), T(filler));
      std::ranges::copy(more, &all.values[first]);
    };
    extend(data_.normals, vertices.normals, 0);
    extend(data_.uvs, vertices.uvs, 0);
    extend(data_.second_uvs, vertices.second_uvs, 0);
    extend(data_.colors, vertices.colors, 1);
    extend(data_.tangents, vertices.tangents, 0);
  }

  const Document& document_;
  const tinygltf::Model& model_;
  const NodeTree& tree_;
  ModelSource& source_;
  std::map<int, std::vector<glm::dmat4>> skins_;
  MeshData data_;
  size_t triangles_ = 0;
  bool lacks_normals_ = false, warned_ = false;
};

}  // namespace

MeshData read_geometry(const Document& document, const NodeTree& tree, ModelSource& source) {
  check_drawn_size(document.model(), tree);
  GeometryReader reader(document, tree, source);
  for (const DrawnNode& drawn : tree.drawn) reader.add_node(drawn);
  return reader.finish();
}

}  // namespace tessera::gltf
