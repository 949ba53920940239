// Reading sectors, the portals between them, and fog.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/sections.hpp"
#include "scene/sky.hpp"

namespace tessera::form {

struct FogForm {
  static void read_into(Json json, std::optional<Fog>& fog);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// An entry of `sectors`, which `read_sectors` reads.
struct SectorForm {
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// One name, or a list of them.
struct SectorNames {
  const Scene* scene = nullptr;  ///< With its sectors read. Null leaves the check to `read_sectors`.

  void read_into(Json json, std::vector<std::string>& names) const;
  static JsonObject schema(SchemaDefinitions& definitions);
};

struct PortalForm {
  const Scene* scene = nullptr;

  void read_into(Json json, std::optional<Portal>& portal) const;
  static void describe_below(const std::string& key, const Portal& portal, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Reads the table, and checks the sectors that the lights and the cameras name.
void read_sectors(const Sections& sections, const SkyForm& sky, Scene& scene);

}  // namespace tessera::form
