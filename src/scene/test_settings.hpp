// Reading `test`, with its shots.
#pragma once

#include <string>
#include <vector>

#include "scene/values.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::form {

struct TestForm {
  static void read_into(Json json, TestSettings& test);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// What turns a scene into one of its shots.
struct ShotRecipe {
  std::vector<SceneEdit> edits;
  std::string camera;  ///< A name in `cameras` once the edits are made, or empty.
  Place camera_place;

  /// For the scene that was read with the edits. Throws Error.
  void finish(Scene& scene) const;
};

/// `shot` is an item of a `shots` that TestForm has accepted.
ShotRecipe recipe_of(Json shot);

}  // namespace tessera::form
