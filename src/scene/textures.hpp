// Reading textures.
#pragma once

#include <map>
#include <string_view>
#include <tuple>

#include "scene/asset_loads.hpp"
#include "scene/table.hpp"
#include "scene/values.hpp"

namespace tessera::form {

class TextureReader {
 public:
  /// Checks every entry of the table.
  TextureReader(const Table& table, SceneSources& sources, AssetLoads& loads,
                const std::map<std::string, Camera>& cameras);

  /// Reads no file.
  void check(Json reference) const;
  /// `wrap` holds if `reference` gives none. The image arrives in `texture` when the loads are run.
  void use(Json reference, TexelKind kind, Wrap wrap, Texture& texture);

 private:
  /// The file that names the image, the name, the kind, and the key colour or -1.
  using ImageKey = std::tuple<const JsonDocument*, std::string_view, TexelKind, int>;

  const Table& table_;
  SceneSources& sources_;
  AssetLoads& loads_;
  const std::map<std::string, Camera>& cameras_;
  std::map<ImageKey, AssetSlots<TextureImage>*> images_;
};

/// A definition, a name in `textures`, or a file.
struct TextureForm {
  TextureReader* reader = nullptr;
  bool used = true;  ///< False only checks it.
  TexelKind kind = TexelKind::color;
  Wrap wrap = Wrap::repeat;

  void read_into(Json json, Texture& texture) const {
    if (!used) return reader->check(json);
    reader->use(json, kind, wrap, texture);
  }
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// Loads the file or the array that `name` names.
AssetLoads::Load<TextureImage> image_load(Json name, const TexelOptions& options, SceneSources& sources);

}  // namespace tessera::form
