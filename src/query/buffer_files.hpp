// What a program needs to know of a buffer's files before it draws anything.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tessera/query.hpp"

namespace tessera {

enum class BufferKind { ids, nodes, depth, normals, triangles, classes, scaled_depth, masks, ids_preview };

/// Throws Error unless the extension names a format that this buffer is written in. A pipe or device with no
/// extension takes `.npy`.
void check_buffer_file(BufferKind kind, const std::filesystem::path& file);

/// Where the legend of an id or node buffer goes. A stream such as /dev/stdout has no place beside it.
std::optional<std::filesystem::path> legend_file(const std::filesystem::path& file);

/// A JSON array with a line for each entry.
std::string legend_text(const std::vector<Region>& legend);

}  // namespace tessera
