// The top level of a scene file.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scene/schema.hpp"
#include "scene/table.hpp"
#include "tessera/look.hpp"

namespace tessera {

inline constexpr int kSceneVersion = 1;

/// What a scene's files say under each top-level key, merged but not yet read.
struct Sections {
  Json image, camera, lights, skybox, fog, ground, test;
  std::optional<Look> look;
  std::optional<double> time;
  Table cameras, meshes, materials, textures, queues, sectors;
  std::vector<Json> objects, sprites, screens;  ///< One list from each file that has one.

  /// Lays a file's top level over what is there.
  void merge(Json file);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// The strings in a file's `include`. Fails if the file is no scene of this version.
std::vector<Json> included_names(Json file);

/// Whether this top-level key merges by name.
bool is_table_key(std::string_view name);
/// Whether the lists that files give for it are joined.
bool is_joined_key(std::string_view name);

}  // namespace tessera
