// Reading materials, their instances and overrides.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "scene/shaders.hpp"
#include "scene/textures.hpp"
#include "tessera/material.hpp"

namespace tessera::form {

/// A definition, a name in `materials`, or a file.
struct MaterialForm {
  static JsonObject schema(SchemaDefinitions& definitions);
};

class MaterialReader {
 public:
  using Override = std::function<void(Material&)>;
  using Named = std::map<std::string, std::shared_ptr<Material>>;

  /// Checks every entry of the table. Those that come to be used go into `named`.
  MaterialReader(const Table& table, SceneSources& sources, TextureReader& textures, Named& named);

  /// Reads no file.
  void check(Json reference) { flatten(reference, false); }
  /// One material for each name, and one for all definitions that are written alike.
  const std::shared_ptr<Material>& use(Json reference);
  /// Sets the keys that `reference` gives or inherits, and leaves the others.
  const Override& use_as_override(Json reference);
  /// Fails if `reference` has layers and nothing to mix them with.
  void require_splat(Json reference);
  /// Whether any that has been used has a shader or parameters.
  bool has_shaders() const { return has_shaders_; }

 private:
  struct Setting {
    std::string_view name;
    Json value;
    /// For a track or a parameter, `value` is the member `name` of an `animate` or a `parameters`.
    enum class Kind { key, track, parameter } kind = Kind::key;

    bool is(Kind its_kind, std::string_view its_name) const { return kind == its_kind && name == its_name; }
  };
  using Kind = Setting::Kind;
  /// At most one value and one track for each key. Merging these, and not materials, leaves a texture that an instance
  /// replaces unread.
  using Settings = std::vector<Setting>;
  /// In place of a key's name: the value names an MTL file, which gives every key. It can only come first.
  static constexpr std::string_view kLibrary = ".mtl";

  const Settings& flatten(Json reference, bool used);
  Json base_of(Json link, bool used);
  void lay_over(Settings& settings, Json link) const;
  static void lay_parameters_over(Settings& settings, Json link);
  std::shared_ptr<Material> build(const Settings& settings);

  const Table& table_;
  SceneSources& sources_;
  TextureReader& textures_;
  Named& named_;
  ShaderReader shaders_{sources_};
  bool has_shaders_ = false;
  /// For links that are only checked, then for those that are used. A link is empty while its bases are followed.
  std::array<std::unordered_map<const JsonNode*, std::optional<Settings>>, 2> flattened_;
  std::unordered_map<Json, std::shared_ptr<Material>, SameJson, SameJson> materials_;
  std::unordered_map<Json, Material, SameJson, SameJson> libraries_;
  std::unordered_map<Json, Override, SameJson, SameJson> overrides_;
};

}  // namespace tessera::form
