// A primitive's vertices as one node shows them: morphed, skinned and moved into the model's space.
#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

struct Pose {
  glm::dmat4 model_from_mesh{1};
  std::span<const double> morph_weights;
  std::span<const glm::dmat4> joints;  ///< Each one's own `model_from_mesh`. Empty without a skin.
};

/// An attribute that the primitive lacks is empty. The conventions are MeshData's.
struct Vertices {
  std::vector<glm::dvec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs, second_uvs;
  std::vector<glm::vec4> colors, tangents;
  bool mirrored = false;  ///< The pose turns the triangles' winding around.
};

/// 0 if it has no positions.
size_t vertex_count(const tinygltf::Model& model, const tinygltf::Primitive& primitive);

/// Errors that no accessor is to blame for are thrown at `place`.
Vertices read_vertices(const Document& document, const tinygltf::Primitive& primitive, const Pose& pose,
                       const Place& place);

}  // namespace tessera::gltf
