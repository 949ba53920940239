// SketchUp, and with it most of ShapeNet, paints the two sides of a face by writing it twice, once in reverse.
#pragma once

#include <cstdint>
#include <span>

#include "tessera/mesh.hpp"

namespace tessera {

/// The triangles that a face of more than three corners was cut into, as a stretch of the mesh's indices.
struct CutPolygon {
  uint32_t first_index, index_count;
};

/// Moves the faces that have a reversed twin to sections with a `doubling`, and smooths each side by itself.
/// `polygons` are in order. docs/models.md has the rules.
void mark_doubled_faces(MeshData& data, std::span<const CutPolygon> polygons = {});

/// For an excerpt of a model: undoes that for the sections whose twins were left behind.
void unmark_lone_twins(MeshData& data);

}  // namespace tessera
