// Reading cameras.
#pragma once

#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

struct CameraForm {
  /// Gives the lens keys that the camera leaves out.
  Camera lens;

  Camera read(Json json) const;
  static void describe(const Camera& camera, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

struct CameraOrName {
  const Scene* scene = nullptr;  ///< With its `cameras` read.

  Camera read(Json json) const;
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
