// ZBrush's vertex colours, which it writes into an OBJ file as comments: "#MRGB", then a mask and a colour in eight
// hexadecimal digits for each vertex.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tessera/assets.hpp"

namespace tessera {

/// One such comment.
struct PolypaintLine {
  int line;
  size_t vertices_before;
  std::vector<uint32_t> colors;  ///< Empty if it cannot be read.
};

/// `digits` are what follows the keyword.
std::vector<uint32_t> parse_polypaint(std::string_view digits);

/// Gives the vertices of `data` their colours, or says why not. Its materials are loaded.
void apply_polypaint(std::span<const PolypaintLine* const> lines, ModelSource& source, MeshData& data);

}  // namespace tessera
