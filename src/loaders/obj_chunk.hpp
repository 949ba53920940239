// An OBJ file is read in chunks of whole lines, side by side: first counted, then parsed.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/polypaint.hpp"
#include "tessera/error.hpp"
#include "tessera/mesh.hpp"

namespace tessera {

/// The three lists that a corner indexes, in the order of "v/vt/vn".
enum ObjList : uint8_t { kObjPositions, kObjUvs, kObjNormals, kObjListCount };

struct ObjCounts {
  std::array<size_t, kObjListCount> values{};
  size_t lines = 0;
};

/// A line that affects the elements after it. `triangles`, `lines` and `points` mark where elements change their kind.
struct ObjStatement {
  enum class Kind : uint8_t { triangles, lines, points, material, object, group, smoothing, library };

  Kind kind;
  int line;
  size_t first_index;  ///< How many of the chunk's indices come before it.
  std::string text;
};

/// What is warned about, once a file.
enum class ObjOddity : uint8_t {
  decimal_comma,
  odd_vertex,
  short_element,
  no_uvs,
  lost_normal,
  free_form,
  unknown_statement,
  tangled_polygon,
  color_alpha,  ///< From here on they are advisories.
  map_library,
  count
};

struct ObjChunk {
  /// A face of more than three corners. Its positions may be in a chunk that isn't parsed yet, so it is kept as a fan.
  struct Polygon {
    size_t first_index, corner_count;
  };

  std::string_view text;
  ObjCounts own, before;
  size_t element_count = 0;

  /// For each corner. A list that the file lacks has none, and a corner without a value has the list's length.
  std::array<std::vector<uint32_t>, kObjListCount> indices;
  std::vector<Polygon> polygons;
  std::vector<ObjStatement> statements;
  std::vector<glm::vec4> colors;  ///< As written, for its positions up to the last that has one.
  std::vector<PolypaintLine> polypaint;
  /// The first of each kind; the message is empty if there was none.
  std::array<Diagnostic, static_cast<size_t>(ObjOddity::count)> oddities;
};

/// Sets `own` and `element_count`.
void count_obj_chunk(ObjChunk& chunk);

/// Writes positions, uvs and normals to their final places in `data`, which has room for them, and the rest to `chunk`.
void parse_obj_chunk(ObjChunk& chunk, const ObjCounts& total, const std::string& file, MeshData& data);

}  // namespace tessera
