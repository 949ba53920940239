#pragma once

#include "tessera/scene_file.hpp"

namespace tessera {

/// What `load_scene` would give as `test.shots`, without reading the objects or loading any asset. Throws Error.
std::vector<std::string> read_shot_names(const std::filesystem::path& file, AssetCache& assets,
                                         const LoadOptions& options);

}  // namespace tessera
