// Putting a JSON Schema together from the same definitions that read the format.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/json_value.hpp"

namespace tessera {

/// The schemas that are written once and referred to by name.
class SchemaDefinitions {
 public:
  /// A reference to `name`. The first call defines it with `make`, which may itself refer to it.
  JsonObject refer(const std::string& name, const std::function<JsonObject()>& make);

  JsonObject all() const;

 private:
  std::map<std::string, JsonObject> schemas_;
};

inline JsonObject schema_of_type(std::string_view type) { return {{"type", type}}; }
inline JsonObject any_of_schemas(std::initializer_list<JsonValue> schemas) { return {{"anyOf", JsonArray(schemas)}}; }

/// For a list of `least` to `most` items.
JsonObject list_schema(const JsonObject& item, size_t least = 0, size_t most = SIZE_MAX);
/// For an object whose keys are names of the user's choice.
JsonObject table_schema(const JsonObject& entry);
/// For strings that the regular expression is found in.
JsonObject pattern_schema(std::string_view pattern);
/// A regular expression that matches `word`, which has no special characters, in any letter case.
std::string in_any_case(std::string_view word);

}  // namespace tessera
