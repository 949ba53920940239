// KHR_draco_mesh_compression.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "tessera/error.hpp"

namespace tessera::gltf {

/// A stream may hold this many triangles and as many vertices, and `kDracoElementsPerByte` more for each of its bytes.
inline constexpr size_t kFreeDracoElements = 65536, kDracoElementsPerByte = 1024;

struct DracoAttribute {
  size_t components = 0;      ///< 1 to 4.
  bool is_integer = false;    ///< Then its accessor says whether to normalise it.
  std::vector<float> values;  ///< For each vertex.
};

struct DracoMesh {
  size_t vertex_count = 0;
  std::vector<uint32_t> corners;                  ///< Three for each triangle, all below `vertex_count`.
  std::map<uint32_t, DracoAttribute> attributes;  ///< By unique id.
};

struct DracoSize {
  size_t triangles = 0, vertices = 0;  ///< Seams may add vertices, up to three for each triangle.
};

/// What a stream says that it holds. Both throw Error at `place` if it is not valid or is past the limit.
DracoSize measure_draco(std::string_view bytes, const Place& place);
DracoMesh decode_draco(std::string_view bytes, const Place& place);

}  // namespace tessera::gltf
