// The decoder for EXT_meshopt_compression and KHR_meshopt_compression, whose streams include the former's.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tessera::gltf {

enum class MeshoptMode { attributes, triangles, indices };
enum class MeshoptFilter { none, octahedral, quaternion, exponential, color };

struct MeshoptStream {
  std::string_view bytes;
  size_t count = 0, stride = 0;  ///< Of the elements that it holds.
  MeshoptMode mode = MeshoptMode::attributes;
  MeshoptFilter filter = MeshoptFilter::none;
};

/// Throws Error, with no place, if the stream is not valid. The result is at most 1024 times its size.
std::string decode_meshopt(const MeshoptStream& stream);

/// The last step of that, on whole elements. Throws Error if the filter is not for this stride.
void undo_meshopt_filter(MeshoptFilter filter, size_t stride, std::span<char> elements);

}  // namespace tessera::gltf
