// Reading cameras.
#pragma once

#include "scene/values.hpp"
#include "tessera/camera.hpp"

namespace tessera::form {

struct CameraForm {
  /// Gives the lens keys that the camera leaves out.
  Camera lens;

  Camera read(Json json) const;
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
