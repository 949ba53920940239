// The files that a scene is made of: finding those that it names, and holding those that are JSON.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "scene/json.hpp"
#include "scene/scene_memory.hpp"
#include "tessera/scene_file.hpp"

namespace tessera {

class SceneSources {
 public:
  SceneSources(AssetCache& assets, const LoadOptions& options, SceneMemory* memory)
      : assets_(assets), options_(options), memory_(memory) {}

  /// Parses a document and keeps it.
  JsonDocument& add(JsonDocument document);
  /// The JSON file that `name` names, which is read once.
  JsonDocument& open(Json name);
  /// The file that `name` names, relative to the one that holds it. Fails at `name` if there is none.
  std::filesystem::path find(Json name);
  /// The array that `name` stands for in place of a file, or null.
  const ArrayAsset* array(Json name) const;
  /// The same, if it is an image.
  const SampleGrid* image_array(Json name) const;

  /// Passes each distinct warning on once.
  void warn(const Diagnostic& warning);
  AssetCache& assets() const { return assets_; }
  const std::optional<std::filesystem::path>& root() const { return options_.asset_root; }
  bool coverage_only() const { return options_.coverage_only; }
  /// Null unless the scene is one that is read again and again.
  SceneMemory* memory() const { return memory_; }

 private:
  std::filesystem::path search(Json name);

  AssetCache& assets_;
  const LoadOptions& options_;
  SceneMemory* memory_;
  std::deque<JsonDocument> documents_;
  std::map<std::filesystem::path, JsonDocument*> opened_;
  std::set<std::string> warned_;
};

/// Throws `fault`, which was found in the file that the scene's value `asker` uses, with both places.
[[noreturn]] void fail_for_asker(const Diagnostic& fault, Json asker);

/// Of the file that the string `name` would name: in lower case with the dot, or empty.
std::string extension_of(Json name);

}  // namespace tessera
