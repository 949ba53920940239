// One primitive at a time, from a mesh or a terrain alike: for picks, rays and tests. The floats are the pipeline's.
// A `primitive` counts through the whole mesh, as MeshPart::first_primitive does.
#pragma once

#include <array>
#include <cstdint>

#include "assets/mesh.hpp"

namespace tessera {

/// Relative to the mesh's origin.
glm::vec3 grid_position(const HeightGrid& grid, uint32_t column, uint32_t row);

const MeshPart& part_of(const Mesh& mesh, uint32_t primitive);

struct PrimitiveRange {
  uint32_t begin = 0, end = 0;
};
/// The primitives inside `mesh.meshlet_bounds[part.first_meshlet + meshlet]`.
PrimitiveRange meshlet_primitives(const Mesh& mesh, const MeshPart& part, uint32_t meshlet);

/// Relative to the mesh's origin.
std::array<glm::vec3, 3> corner_positions(const Mesh& mesh, uint32_t primitive);
/// Unit length, or zero where there is none.
std::array<glm::vec3, 3> corner_normals(const Mesh& mesh, uint32_t primitive);
/// Set 1 falls back on set 0 if the mesh has only that. Zero if it has none.
std::array<glm::vec2, 3> corner_uvs(const Mesh& mesh, uint32_t primitive, int uv_set = 0);
/// White if it has none.
std::array<glm::vec4, 3> corner_colors(const Mesh& mesh, uint32_t primitive);
/// With no direction where there is none.
std::array<glm::vec4, 3> corner_tangents(const Mesh& mesh, uint32_t primitive);

/// As `SourceRange::scale`.
float node_scale(const Mesh& mesh, uint32_t primitive);

struct PrimitiveSource {
  int32_t triangle = -1;  ///< In the file's order; -1 for a line or a point.
  int32_t node = -1;      ///< Into the mesh's `nodes`, or -1.
};
PrimitiveSource source_of(const Mesh& mesh, uint32_t primitive);

/// The memory that the mesh holds, apart from its rig and its materials' textures.
size_t size_in_bytes(const Mesh& mesh);

}  // namespace tessera
