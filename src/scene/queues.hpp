// Reading `queues`, and the names of queues.
#pragma once

#include <map>
#include <string>

#include "scene/table.hpp"
#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

struct QueueForm {
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Adds to `queues` and changes them.
void read_queues(const Table& table, std::map<std::string, Queue>& queues);

struct QueueName {
  const Scene* scene = nullptr;

  const std::string& read(Json json) const;
  static JsonObject schema(SchemaDefinitions& definitions) { return Text{}.schema(definitions); }
};

}  // namespace tessera::form
