// Reading lights.
#pragma once

#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

struct LightForm {
  static void read_into(Json json, Light& light);
  static void describe(const Light& light, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
