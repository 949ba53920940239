// Reading a list of terms, such as "tag:prop", into the predicate that matches any of them.
#pragma once

#include "scene/values.hpp"
#include "tessera/predicate.hpp"

namespace tessera::form {

struct Terms {
  static void read_into(Json json, Predicate& predicate);
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
