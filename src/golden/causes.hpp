// What a failure says of why a picture differs from its golden.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "golden/attribution.hpp"

namespace tessera {

struct KeyChange {
  std::string key, was, is;

  auto operator<=>(const KeyChange&) const = default;
};

/// Something that was edited.
struct Cause {
  std::string kind;  ///< "object", "material", or a setting's, such as "camera" or "light".
  std::string name;  ///< Empty if it has none and is the only one of its kind.
  ChangeKind change = ChangeKind::changed;
  std::vector<KeyChange> keys;
  std::vector<std::string> objects;  ///< Those that show a material.
};

/// Pixels of an object that was not edited, which other light, shadow or time has changed.
struct Effect {
  std::string object;
  uint64_t pixels = 0;
};

struct Diagnosis {
  std::vector<Cause> causes;  ///< The likeliest first.
  /// The objects among the causes, with the most pixels first. If there is no cause, those that show the difference.
  std::vector<ObjectChange> changes;
  std::vector<Effect> effects;  ///< With the most pixels first.
};

}  // namespace tessera
