// Reading `skybox`.
#pragma once

#include "scene/asset_loads.hpp"
#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

struct SkyForm {
  SceneSources* sources = nullptr;
  AssetLoads* loads = nullptr;

  void read_into(Json json, Skybox& skybox) const;
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
