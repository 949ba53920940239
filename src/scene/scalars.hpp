// Reading a mesh's `scalars`.
#pragma once

#include <optional>

#include "scene/values.hpp"
#include "tessera/mesh.hpp"

namespace tessera::form {

/// A definition, or only its `name` or its `values`.
struct ScalarsForm {
  static void read_into(Json json, std::optional<Scalars>& scalars);
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
