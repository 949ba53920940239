#pragma once

#include <vector>

#include "loaders/gltf/geometry.hpp"

namespace tessera::gltf {

/// Of the times and values of all clips together.
inline constexpr size_t kMaxKeyNumbers = size_t{1} << 27;

/// One for each of the file's animations. What is wrong with one becomes its `fault`.
std::vector<Clip> read_clips(Document& document, const NodeTree& tree, GeometryReader& geometry);

}  // namespace tessera::gltf
