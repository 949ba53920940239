// STL has no colours of its own. Programs put them in a binary file's spare bytes, in three ways.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tessera/assets.hpp"

namespace tessera {

/// Colours each triangle of `data` by its two `spare` bytes, as the file's first 80 say to read them.
void color_binary_stl(std::string_view header, std::span<const uint16_t> spare, ModelSource& source, MeshData& data);

/// `colors` are in 0..`scale`, and `choices` has an index into them for each triangle.
void color_facets(std::vector<glm::vec4> colors, float scale, std::span<const uint32_t> choices, ColorSpace space,
                  MeshData& data);

}  // namespace tessera
