// Reading meshes.
#pragma once

#include <optional>
#include <unordered_map>

#include "scene/asset_loads.hpp"
#include "scene/table.hpp"
#include "scene/values.hpp"

namespace tessera::form {

struct MeshDefinition;

class MeshReader {
 public:
  /// Checks every entry of the table.
  MeshReader(const Table& table, SceneSources& sources, AssetLoads& loads, const LoadOptions& options);

  /// `mesh` is set when the loads are run. Definitions that are written alike share one.
  void use(Json reference, std::shared_ptr<const Mesh>& mesh);
  /// Whether `reference` loads only some of its file's nodes.
  bool selects_nodes(Json reference) const { return static_cast<bool>(table_.resolve(reference).find("node")); }
  bool has_scalars() const { return has_scalars_; }

 private:
  AssetSlots<Mesh>& plan_load(Json json);
  AssetLoads::Load<Mesh> shape_load(Json json, const MeshDefinition& definition);

  const Table& table_;
  SceneSources& sources_;
  AssetLoads& loads_;
  std::optional<UpAxis> up_;
  std::string variant_;
  size_t squared_segments_ = 0;
  bool has_scalars_ = false;
  std::unordered_map<Json, AssetSlots<Mesh>*, SameJson, SameJson> meshes_;
};

/// A definition, a name in `meshes`, a file or a shape.
struct MeshForm {
  MeshReader* reader = nullptr;

  void read_into(Json json, std::shared_ptr<const Mesh>& mesh) const { reader->use(json, mesh); }
  static JsonObject schema(SchemaDefinitions& definitions);
};

}  // namespace tessera::form
