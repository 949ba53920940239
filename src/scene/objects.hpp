// Reading objects, sprites and screens.
#pragma once

#include <string_view>
#include <unordered_map>

#include "scene/materials.hpp"
#include "scene/meshes.hpp"
#include "scene/references.hpp"
#include "scene/texts.hpp"
#include "tessera/scene.hpp"

namespace tessera::form {

/// What reading a scene's objects draws on, and what it leaves for later.
struct ObjectContext {
  const Scene* scene = nullptr;  ///< With its cameras and queues read.
  MeshReader* meshes = nullptr;
  MaterialReader* materials = nullptr;
  TextureReader* textures = nullptr;
  TextReader* texts = nullptr;

  std::unordered_map<std::string_view, Json> names;
  ObjectReferences references;
};

// What these read into must not move until the assets are loaded and the references checked.

struct ObjectForm {
  ObjectContext* context = nullptr;

  void read_into(Json json, Object& object) const;
  static void describe(const Object& object, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

struct SpriteForm {
  ObjectContext* context = nullptr;

  void read_into(Json json, Sprite& sprite) const;
  static void describe(const Sprite& sprite, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

struct ScreenForm {
  ObjectContext* context = nullptr;

  void read_into(Json json, Screen& screen) const;
  static void describe(const Screen& screen, Describer& describer);
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
