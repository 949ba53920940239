// Reading sprites' fonts, and checking their texts against them.
#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/asset_loads.hpp"

namespace tessera::form {

class TextReader {
 public:
  TextReader(SceneSources& sources, AssetLoads& loads) : sources_(sources), loads_(loads) {}

  /// The file that `name` names arrives in `font` when the loads are run.
  void use_font(Json name, std::shared_ptr<const Font>& font);
  void add(Json text, const Sprite& sprite) { texts_.emplace_back(text, &sprite); }
  /// Call it after the loads.
  void warn_of_missing_characters() const;

 private:
  SceneSources& sources_;
  AssetLoads& loads_;
  std::map<std::pair<const JsonDocument*, std::string_view>, AssetSlots<Font>*> fonts_;
  std::vector<std::pair<Json, const Sprite*>> texts_;
};

}  // namespace tessera::form
