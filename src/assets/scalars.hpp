// Data on a mesh. Each value becomes a place in a texture of the colour map, so that it is the value which is
// interpolated across a triangle, and not its colour.
#pragma once

#include <memory>
#include <string>

#include "tessera/mesh.hpp"

namespace tessera {

inline constexpr size_t kMostMapColors = 257;

/// What the colours of a mesh with scalars mean.
struct ScalarLegend {
  std::string title;
  glm::dvec2 range{0};
  std::vector<Rgba8> colors;  ///< Evenly spaced over the range.
  bool has_bar = false;
  /// Read at the mesh's second uvs: u is 0..1 over the range, and v is 1 where there is data and 0 where there is none.
  Texture texture;

  bool looks_like(const ScalarLegend& other) const {
    return title == other.title && range == other.range && colors == other.colors;
  }
};

/// Replaces the second uvs of `data`, which has been checked. Throws Error if `scalars` do not fit it.
std::shared_ptr<const ScalarLegend> map_scalars(const Scalars& scalars, MeshData& data);

/// `material`, with the colours of the data in place of its own.
Material painted_with(const ScalarLegend& legend, Material material);

}  // namespace tessera
