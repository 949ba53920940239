#include "loaders/gltf/vertices.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "assets/mesh_builder.hpp"
#include "loaders/gltf/accessors.hpp"

namespace tessera::gltf {
namespace {

// Reads the attributes of one primitive.
struct AttributeReader {
  const Document& document;
  const tinygltf::Primitive& primitive;
  const size_t count;

  // Colours and the displacements of tangents may lack a fourth component.
  template <typename Element>
  std::vector<Element> read(const std::map<std::string, int>& accessors, const std::string& name, float fourth) const {
    const auto found = accessors.find(name);
    if (found == accessors.end()) return {};
    if constexpr (Element::length() == 4) {
      if (document.model().accessors[found->second].type == TINYGLTF_TYPE_VEC3) {
        std::vector<Element> values(count);
        std::ranges::transform(read_elements<glm::vec3>(document, found->second, count), values.begin(),
                               [fourth](const glm::vec3& three) { return Element(three, fourth); });
        return values;
      }
    }
    return read_elements<Element>(document, found->second, count);
  }

  template <typename Element>
  std::vector<Element> morphed(const std::string& name, std::span<const double> weights) const {
    std::vector<Element> values = read<Element>(primitive.attributes, name, 1);
    for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
      if (weights[target] == 0 || values.empty()) continue;
      const std::vector<Element> moves = read<Element>(primitive.targets[target], name, 0);
      for (size_t i = 0; i < moves.size(); ++i) values[i] += static_cast<float>(weights[target]) * moves[i];
    }
    return values;
  }
};

// Integer colours must be normalised, and can mean nothing else if a file forgets to say so.
std::vector<glm::vec4> read_colors(const AttributeReader& reader, const Pose& pose) {
  std::vector<glm::vec4> colors = reader.morphed<glm::vec4>("COLOR_0", pose.morph_weights);
  if (colors.empty()) return colors;
  const tinygltf::Accessor& accessor = reader.document.model().accessors[reader.primitive.attributes.at("COLOR_0")];
  glm::vec4 white(1);
  if (!accessor.normalized && accessor.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) white *= 255;
  if (!accessor.normalized && accessor.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) white *= 65535;
  if (accessor.type == TINYGLTF_TYPE_VEC3) white.a = 1;
  for (glm::vec4& color : colors) color = glm::clamp(color / white, 0.0F, 1.0F);
  return colors;
}

// Each vertex's mix of its joints; empty if the primitive is not skinned.
std::vector<glm::dmat4> skin_matrices(const AttributeReader& reader, const Pose& pose, const Place& place) {
  std::vector<glm::dmat4> matrices;
  for (int set = 0; !pose.joints.empty(); ++set) {
    const auto joints = reader.read<glm::vec4>(reader.primitive.attributes, "JOINTS_" + std::to_string(set), 0);
    const auto weights = reader.read<glm::vec4>(reader.primitive.attributes, "WEIGHTS_" + std::to_string(set), 0);
    if (joints.empty() || weights.empty()) break;
    matrices.resize(reader.count, glm::dmat4(0));
    for (size_t i = 0; i < reader.count; ++i) {
      for (int k = 0; k < 4; ++k) {
        if (weights[i][k] == 0) continue;
        const bool is_joint = joints[i][k] >= 0 && joints[i][k] < static_cast<double>(pose.joints.size());
        if (!is_joint) throw Error(place, "vertex " + std::to_string(i) + " names a joint that its skin does not have");
        matrices[i] += pose.joints[static_cast<size_t>(joints[i][k])] * double{weights[i][k]};
      }
    }
  }
  // The last element has summed the weights, which quantising leaves a little off 1.
  for (glm::dmat4& matrix : matrices) matrix = matrix[3][3] > 0 ? matrix / matrix[3][3] : pose.model_from_mesh;
  return matrices;
}

// Zero if it has no direction.
glm::vec3 direction_of(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 && std::isfinite(length) ? glm::vec3(vector / length) : glm::vec3(0);
}

struct Placement {
  glm::dmat4 matrix;
  glm::dmat3 cofactors;  // The inverse transpose times the determinant; it exists even for a flattening matrix.
  float handedness;

  explicit Placement(const glm::dmat4& model_from_mesh) : matrix(model_from_mesh) {
    const glm::dmat3 axes(matrix);
    cofactors = {glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1])};
    handedness = glm::dot(axes[0], cofactors[0]) < 0 ? -1 : 1;
  }

  void move(Vertices& vertices, size_t i) const {
    vertices.positions[i] = matrix * glm::dvec4(vertices.positions[i], 1);
    if (!vertices.normals.empty())
      vertices.normals[i] = handedness * direction_of(cofactors * glm::dvec3(vertices.normals[i]));
    if (vertices.tangents.empty()) return;
    // glTF's bitangent points up the image, as ours does, so only a mirror changes the sign.
    glm::vec4& tangent = vertices.tangents[i];
    tangent = {direction_of(glm::dmat3(matrix) * glm::dvec3(tangent)), tangent.w < 0 ? -handedness : handedness};
  }
};

}  // namespace

size_t vertex_count(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  const auto found = primitive.attributes.find("POSITION");
  return found == primitive.attributes.end() ? 0 : model.accessors[found->second].count;
}

Vertices read_vertices(const Document& document, const tinygltf::Primitive& primitive, const Pose& pose,
                       const Place& place) {
  check_count(document, primitive.attributes.at("POSITION"));
  const AttributeReader reader{document, primitive, vertex_count(document.model(), primitive)};
  const std::vector<glm::vec3> positions = reader.morphed<glm::vec3>("POSITION", pose.morph_weights);
  Vertices vertices{.positions = {positions.begin(), positions.end()},
                    .normals = reader.morphed<glm::vec3>("NORMAL", pose.morph_weights),
                    .uvs = reader.morphed<glm::vec2>("TEXCOORD_0", pose.morph_weights),
                    .second_uvs = reader.morphed<glm::vec2>("TEXCOORD_1", pose.morph_weights)};
  if (!vertices.normals.empty()) vertices.tangents = reader.morphed<glm::vec4>("TANGENT", pose.morph_weights);
  vertices.colors = read_colors(reader, pose);
  for (auto* uvs : {&vertices.uvs, &vertices.second_uvs}) {
    for (glm::vec2& uv : *uvs) uv.y = 1 - uv.y;
  }

  const std::vector<glm::dmat4> skin = skin_matrices(reader, pose, place);
  Placement placement(skin.empty() ? pose.model_from_mesh : skin.front());
  vertices.mirrored = placement.handedness < 0;
  for (size_t i = 0; i < reader.count; ++i) {
    if (!skin.empty()) placement = Placement(skin[i]);
    placement.move(vertices, i);
    if (is_position(vertices.positions[i])) continue;
    throw Error(place, "vertex " + std::to_string(i) + " has a coordinate that is not a number within -1e30..1e30");
  }
  return vertices;
}

}  // namespace tessera::gltf
