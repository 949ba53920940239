// Reading `image`.
#pragma once

#include "scene/asset_loads.hpp"
#include "scene/values.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

struct ImageForm {
  static void read_into(Json json, ImageSettings& image);
  static void describe(const ImageSettings& image, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Has the photo loaded, if `image` gives one as its background.
void read_photo(Json image, SceneSources& sources, AssetLoads& loads, ImageSettings& settings);

}  // namespace tessera::form
