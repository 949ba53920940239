// Geometry: plain arrays in, an immutable mesh that is ready to draw out.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tessera/material.hpp"

namespace tessera {

/// Values at the corners of primitives.
template <typename T>
struct Attribute {
  std::vector<T> values;  ///< Empty if the mesh has none.
  /// One for each of the mesh's `indices`, or empty if `values` go with the positions.
  std::vector<uint32_t> indices;
};

enum class Topology { triangles, lines, points };

/// A `twin` is a triangle that the file also has in reverse, to show its other side, so it is never drawn from behind.
/// Twins may share their normals, which for one of the two then point backward.
enum class Doubling { none, twin, twin_with_backward_normals };

/// Consecutive primitives that share a topology, a material and a node.
struct MeshSection {
  Topology topology = Topology::triangles;
  uint32_t index_count = 0;  ///< How many of the mesh's `indices` it takes: 3, 2 or 1 a primitive.
  int material = -1;         ///< Into `materials`, or -1.
  int node = -1;             ///< Into `nodes`, or -1.
  Doubling doubling = Doubling::none;
};

struct NamedMaterial {
  std::string name;
  Material material;
};

/// A model as its file has it, in file order: what a loader returns.
struct MeshData {
  std::vector<glm::dvec3> positions;
  std::vector<uint32_t> indices;
  /// They take the `indices` in turn. Empty means that all are triangles with no material.
  std::vector<MeshSection> sections;

  /// A triangle with a zero or non-finite normal at any corner gets computed ones.
  Attribute<glm::vec3> normals;
  Attribute<glm::vec2> uvs, second_uvs;  ///< (0, 0) is an image's bottom left corner.
  Attribute<glm::vec4> colors;           ///< Linear, with alpha.
  Attribute<glm::vec4> tangents;         ///< Toward +u; w is the sign that turns normal x tangent toward +v.
  /// One for each triangle, or empty. Neighbours in one group are smoothed together; group 0 is flat.
  std::vector<uint32_t> smoothing_groups;

  std::vector<NamedMaterial> materials;
  std::vector<std::string> nodes;

  Attribute<double> scalars;  ///< The data that `Scalars::name` asks for, if the file has it.
};

enum class Shading { automatic, smooth, flat };
enum class UpAxis { y, z };
enum class MeshOrigin { file, center, bottom };
enum class ColorSpace { srgb, linear };

enum class ColorMap { viridis, inferno, turbo, coolwarm, gray };

/// Data that is shown as colours, in place of those of the mesh's materials and vertices.
struct Scalars {
  /// A property of a PLY file's vertices or faces, or the coordinate "x", "y" or "z".
  std::string name;
  /// In its place: one for each position, or else for each triangle. NaN stands for no data.
  std::vector<double> values;
  ColorMap color_map = ColorMap::viridis;
  std::vector<Color> colors;  ///< In its place: two or more, evenly spaced.
  /// The values at the two ends of the colour map. Absent: the least and the greatest.
  std::optional<glm::dvec2> range;
  bool bar = true;    ///< Whether `add_color_bars` gives it one.
  std::string title;  ///< Of the bar. Empty takes `name`.

  bool operator==(const Scalars&) const = default;
};

/// The scene file's keys for a mesh file, applied in this order.
struct MeshOptions {
  std::string node;  ///< A glob; empty keeps every node.
  Shading shading = Shading::automatic;
  UpAxis up = UpAxis::y;
  std::optional<double> fit;
  MeshOrigin origin = MeshOrigin::file;
  std::string variant;  ///< The name of one of a glTF's material variants; empty keeps its usual materials.
  /// Of the colours that an OBJ, MTL, STL or PLY file gives as numbers. It acts while the file is read.
  ColorSpace color_space = ColorSpace::srgb;
  std::optional<Scalars> scalars;

  bool operator==(const MeshOptions&) const = default;
};

/// Immutable; any number of objects and threads share one.
struct Mesh;

/// Throws Error if an index, a count or a position is out of range.
std::shared_ptr<const Mesh> make_mesh(MeshData data, const MeshOptions& options = {});

/// The names of what a model's file holds beside its geometry. What has no name goes by its index.
struct ModelContents {
  std::vector<std::string> cameras, lights, variants;
};

ModelContents contents_of(const Mesh& mesh);

enum class Shape { quad, plane, cube, sphere, cylinder, cone, torus };

inline constexpr int kMinSegments = 3, kMaxSegments = 2048;

std::shared_ptr<const Mesh> make_shape(Shape shape, int segments = 32);

/// `heights` are in 0..1, row by row from the -Z side, and at least 2 by 2. Throws Error.
std::shared_ptr<const Mesh> make_terrain(std::span<const float> heights, int columns, int rows, const glm::dvec3& size);

}  // namespace tessera
