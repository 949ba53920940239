// Checking the names in objects that mean something only once meshes are loaded and objects named.
#pragma once

#include <vector>

#include "scene/json.hpp"
#include "tessera/scene.hpp"

namespace tessera {

struct ObjectReferences {
  struct Reference {
    const Object* object = nullptr;
    Json value;
  };

  std::vector<Reference> parts;     ///< Each `parts` of an object with a mesh.
  std::vector<Reference> standing;  ///< Each `on`.
  std::vector<Reference> clips;     ///< Each `clip` that is not null.
  std::vector<Reference> portals;   ///< Each `portal`.
  std::vector<Json> attached;       ///< Each sprite's `attach`.
  std::vector<Reference> shaded;    ///< Each object whose materials may have a shader.

  /// Throws Error.
  void check(const Scene& scene) const;
};

}  // namespace tessera
