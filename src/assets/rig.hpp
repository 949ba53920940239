// A model whose geometry hangs on a tree of nodes, as a glTF's does: shapes in their own spaces, the nodes that show
// them, and the skins and clips that move them. Every index in it is in range.
#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assets/fixtures.hpp"
#include "assets/node_lookup.hpp"
#include "tessera/error.hpp"
#include "tessera/mesh.hpp"

namespace tessera {

/// A value for each vertex, or none. They are as glTF has them: v runs down the image, directions may be of any length,
/// and any number may be NaN.
struct VertexArrays {
  std::vector<glm::vec3> positions, normals;
  std::vector<glm::vec2> uvs, second_uvs;
  std::vector<glm::vec4> colors, tangents;
};

/// Four joints for each vertex. A joint whose weight is 0 is 0, and the others are in every skin that the shape is
/// shown with. A vertex's weights need not sum to 1.
struct JointSet {
  std::vector<glm::uvec4> joints;
  std::vector<glm::vec4> weights;
};

/// One primitive of a glTF mesh, stored once however many nodes show it.
struct RigShape {
  Topology topology = Topology::triangles;
  std::vector<uint32_t> corners;  ///< Into the vertices: 3, 2 or 1 a primitive. Not empty.
  VertexArrays vertices;          ///< It has tangents only if it has normals.
  /// What each morph target adds. One that neither a node nor a clip gives any weight is left empty.
  std::vector<VertexArrays> targets;
  std::vector<JointSet> joint_sets;  ///< Empty if no node shows it with a skin.
  glm::vec4 white{1};                ///< What its colours are divided by, once morphed.
  int material = -1;                 ///< Into the rig's, or -1.
  Place place;
};

struct NodeTransform {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};  ///< Of any length.
  glm::dvec3 scale{1};
};

struct RigNode {
  int parent = -1;
  NodeTransform transform;
  std::optional<glm::dmat4> matrix;  ///< In place of `transform`.
  int skin = -1;
  std::vector<double> morph_weights;  ///< Its own or else its mesh's. There may be more or fewer than targets.
  std::vector<glm::dmat4> instances;  ///< `node_from_shape` for each copy of its mesh. Empty for one plain copy.
};

struct Skin {
  std::vector<int> joints;                  ///< Nodes.
  std::vector<glm::mat4> joint_from_shape;  ///< The inverse bind matrices.
};

/// One copy of a shape. A vertex with a skin and some weight follows its joints alone, and any other its node.
struct RigPiece {
  int node = 0, shape = 0;
  int instance = -1;            ///< Into the node's `instances`, or -1.
  int path = 0;                 ///< Into the rig's `paths`. It never falls from one piece to the next.
  uint32_t first_triangle = 0;  ///< The model's number for it.
};

enum class ChannelTarget { translation, rotation, scale, morph_weights };
enum class KeyInterpolation { step, linear, cubic_spline };

/// The keys of one property of one node.
struct Channel {
  int node = 0;
  ChannelTarget target = ChannelTarget::translation;
  KeyInterpolation interpolation = KeyInterpolation::linear;
  uint32_t width = 3;  ///< Numbers in a value: 3, 4 for a rotation (x, y, z, w), or the count of morph targets.
  std::shared_ptr<const std::vector<float>> times;  ///< Seconds. Not empty, finite, and never falling.
  /// Finite. A value for each key, or for a cubic spline three: in-tangent, value, out-tangent.
  std::shared_ptr<const std::vector<float>> values;
};

struct Clip {
  std::string name;     ///< Empty if it has none.
  double duration = 0;  ///< The time of its last key.
  std::vector<Channel> channels;
  /// Why it cannot be played; it then has no channels. A model with a broken clip can still be drawn at rest.
  std::optional<Diagnostic> fault;
};

/// Where a rig's nodes stand at some moment. Both lists go by node.
struct RigPose {
  std::vector<glm::dmat4> model_from_node;
  std::vector<std::vector<double>> morph_weights;
};

/// What any of a rig's shapes has. Every mesh of the rig has it too, filled in where a shape lacks it.
struct RigTraits {
  bool normals = false, uvs = false, second_uvs = false, colors = false, tangents = false;
  bool flat_triangles = false;  ///< Triangles without normals.
};

struct Rig {
  std::vector<RigNode> nodes;      ///< As the file numbers them.
  std::vector<int> parents_first;  ///< Every node, each after its parent.
  glm::dvec3 root_offset{0};       ///< Moves the nodes that have no parent.
  std::vector<RigShape> shapes;
  RigTraits traits;
  std::vector<RigPiece> pieces;  ///< One for each section of the model, in the order of its triangles' numbers.
  NodeLookup paths;              ///< Of the nodes that are drawn.
  std::vector<NamedMaterial> materials;
  std::vector<Skin> skins;  ///< One that no piece uses is empty.
  std::vector<Clip> clips;
  RigPose rest;                              ///< As the file leaves it.
  std::shared_ptr<const Fixtures> fixtures;  ///< At rest. Not null.
};

/// Scales, then turns, then moves.
glm::dmat4 matrix_of(const NodeTransform& transform);

/// From each node's transform into its parent's space to each one's into the model's.
std::vector<glm::dmat4> chain_transforms(const Rig& rig, std::vector<glm::dmat4> parent_from_node);

/// From the nodes' own transforms and weights.
RigPose rest_pose(const Rig& rig);

/// For the vertices that follow no joint.
glm::dmat4 model_from_shape(const Rig& rig, const RigPose& pose, const RigPiece& piece);

/// The memory that it holds, apart from its materials' textures.
size_t size_in_bytes(const Rig& rig);

}  // namespace tessera
