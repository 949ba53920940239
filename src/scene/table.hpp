// The named definitions of a scene and of the files that it includes.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scene/json.hpp"

namespace tessera {

inline constexpr int kMaxAliases = 64;

class Table {
 public:
  /// Adds an object's entries, which replace those of the same name.
  void merge(Json object);

  /// In the order in which their names first appear.
  const std::vector<Json>& entries() const { return entries_; }
  std::vector<std::string> names() const;

  /// The entry that `reference` names, or none. An entry never names itself, so `"cube": "cube"` is the shape.
  Json find(Json reference) const;
  /// Follows names for as long as they are entries', to a definition or to a string that means something else.
  Json resolve(Json reference) const;

 private:
  std::vector<Json> entries_;
  std::unordered_map<std::string_view, size_t> index_;
};

}  // namespace tessera
