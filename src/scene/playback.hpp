// An object's `clip`.
#pragma once

#include <optional>

#include "scene/references.hpp"
#include "scene/values.hpp"

namespace tessera::form {

struct PlaybackForm {
  static void read_into(Json json, std::optional<Playback>& playback);
  static void describe_below(const std::string& key, const Playback& playback, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Throws Error if an object's mesh lacks the clip that it names.
void check_clips(const std::vector<ObjectReferences::Reference>& references);

}  // namespace tessera::form
