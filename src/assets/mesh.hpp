// A mesh as the pipeline reads it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/box.hpp"
#include "base/memory.hpp"
#include "tessera/mesh.hpp"

namespace tessera {

inline constexpr uint32_t kPacketSize = 16;
/// A meshlet is the unit of culling: this many consecutive packets, with a bounding box.
inline constexpr uint32_t kPacketsPerMeshlet = 8;

/// The most primitives, and the most values of one attribute, in a mesh. It keeps gathers within 32-bit offsets.
inline constexpr uint32_t kMaxMeshElements = 1U << 28;

/// One corner of sixteen consecutive primitives, one in each lane. Lanes past a part's end hold zeros.
struct alignas(64) PacketCorner {
  float position[3][kPacketSize];  ///< By axis and lane; relative to the mesh's origin.
};

/// Sixteen consecutive primitives. Corners are written out, not indexed: transforming a vertex again costs less than
/// gathering it. A line is (a, b, b), and a point is (a, a, a) with `a` stored once.
struct PrimitivePacket {
  const PacketCorner* first;
  size_t corner_step;  ///< 1, or 0 for points.

  /// A value for each lane.
  const float* row(int corner, int axis) const { return first[corner * corner_step].position[axis]; }
};

/// The primitives of one material and topology, in file order: what one draw draws. Never empty.
struct MeshPart {
  std::string name;
  std::shared_ptr<const Material> material;  ///< Null if the file gives none.
  Topology topology = Topology::triangles;
  Doubling doubling = Doubling::none;
  /// Its primitives are `first_primitive` onward. It starts a new packet, and a new meshlet.
  uint32_t first_primitive = 0, primitive_count = 0;
  uint32_t first_corner = 0;  ///< Into the mesh's `packet_corners`.
  uint32_t packet_count = 0;
  uint32_t first_meshlet = 0;
  Box bounds;  ///< Relative to the mesh's origin.

  uint32_t stored_corners() const { return topology == Topology::points ? 1 : 3; }
  uint32_t end_corner() const { return first_corner + stored_corners() * packet_count; }
  uint32_t meshlet_count() const { return (packet_count + kPacketsPerMeshlet - 1) / kPacketsPerMeshlet; }
};

/// Values at corners: corner `k` of primitive `p` has `values[indices[3 * p + k]]`, or `values[p]` if there are no
/// indices, as for flat normals and a point cloud's colours.
template <typename T>
struct CornerValues {
  std::vector<T> values;                                 ///< Empty if the mesh has none. Always finite.
  std::shared_ptr<const std::vector<uint32_t>> indices;  ///< Attributes that are indexed alike share these.

  bool empty() const { return values.empty(); }
  size_t index(size_t primitive, int corner) const { return indices ? (*indices)[3 * primitive + corner] : primitive; }
  const T& at(size_t primitive, int corner) const { return values[index(primitive, corner)]; }
};

/// A terrain keeps only its heights, and the pipeline makes packets of them as it goes: each row of cells is cut into
/// packets of kPacketSize / 2 cells, of which the last may be short. Primitive 2 c + h is half `h` of cell `c`.
struct HeightGrid {
  uint32_t columns = 0, rows = 0;  ///< Of vertices.
  /// The y of each vertex, row by row from -Z, and then kPacketSize zeros so that a vector may be loaded anywhere.
  Buffer<float> heights;
  /// Vertex (column, row) is at x = (column - (columns - 1) / 2.0) * cell.x, and z likewise with the row and cell.y.
  glm::vec2 cell{1};

  uint32_t packets_per_row() const { return (2 * (columns - 1) + kPacketSize - 1) / kPacketSize; }
};

/// Consecutive primitives that are also consecutive in one node of the file.
struct SourceRange {
  uint32_t first_primitive = 0;
  int32_t first_triangle = -1;  ///< The file's index of the first; -1 for lines and points.
  int32_t node = -1;
  float scale = 1;  ///< How much the node and the mesh's `fit` enlarge them: the mean of three axes.
};

/// The names of all of a model's nodes, shared by the meshes that are made of some of them.
class NodeNames {
 public:
  using List = std::vector<std::string>;

  explicit NodeNames(List names = {}) : names_(std::make_shared<const List>(std::move(names))) {}

  operator const List&() const { return *names_; }
  bool empty() const { return names_->empty(); }
  size_t size() const { return names_->size(); }
  const std::string& operator[](size_t node) const { return (*names_)[node]; }

 private:
  std::shared_ptr<const List> names_;
};

struct Rigging;
struct SharedShapes;

struct ScalarLegend;

struct Mesh {
  /// Positions are floats relative to this, so that a model far from its file's origin keeps its detail.
  glm::dvec3 origin{0};
  Box bounds;  ///< Relative to `origin`.
  std::vector<MeshPart> parts;
  std::vector<Box> meshlet_bounds;

  /// A terrain has `grid` and one part, and none of the packets and attributes below.
  std::optional<HeightGrid> grid;
  /// A model that shows its shapes many times over has this in place of packets. Its attributes are then those of the
  /// shapes, each stored once and in its own space, and are read through a `CopiedPrimitive`.
  std::shared_ptr<const SharedShapes> shared;

  Buffer<PacketCorner> packet_corners;
  /// Unit length, or zero where there is none (lines, points, triangles with no area). Empty stands for all zero.
  CornerValues<glm::vec3> normals;
  CornerValues<glm::vec2> uvs, second_uvs;
  CornerValues<glm::vec4> colors, tangents;
  std::shared_ptr<const ScalarLegend> scalars;  ///< If set, the second uvs hold data.

  NodeNames nodes;
  std::vector<SourceRange> sources;        ///< By `first_primitive`, from 0.
  std::shared_ptr<const Rigging> rigging;  ///< Null unless it is a glTF's.

  size_t part_of_meshlet(uint32_t meshlet) const {
    return std::ranges::upper_bound(parts, meshlet, {}, &MeshPart::first_meshlet) - parts.begin() - 1;
  }
  /// `index` counts from the start of `part`.
  PrimitivePacket packet(const MeshPart& part, uint32_t index) const {
    return {&packet_corners[part.first_corner + size_t{part.stored_corners()} * index], part.stored_corners() / 3};
  }
};

}  // namespace tessera
