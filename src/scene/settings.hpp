// Reading `image` and `test`.
#pragma once

#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

struct ImageForm {
  static void read_into(Json json, ImageSettings& image);
  static JsonObject schema(SchemaDefinitions& definitions);
};

struct TestForm {
  static void read_into(Json json, TestSettings& test);
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
