// Choosing what takes part in a pass.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/glm_layout.hpp"

namespace tessera {

/// A terrain is also 3D to the term `kind:3d`.
enum class Kind { mesh, terrain, sprite, sky };

/// One part of an object, a sprite or the sky, about to be drawn. Its views last only for the call.
struct Candidate {
  std::string_view name;                        ///< Empty for the sky.
  std::span<const std::string_view> ancestors;  ///< Their names, outermost first.
  std::span<const std::string_view> tags;       ///< Its own and those it inherits.
  std::string_view queue;                       ///< Empty for a sprite.
  Kind kind = Kind::mesh;
  /// The corners of a box in the world that holds the whole object. They are zero for a sprite and for the sky.
  glm::dvec3 bounds_min{0}, bounds_max{0};
  std::string_view extras;  ///< Its own, as JSON text; or empty.
};

/// True to draw the candidate. An empty predicate draws everything. It is called from one thread at a time.
using Predicate = std::function<bool(const Candidate&)>;

/// Accepts what matches any of `only` (or anything, if that is empty) and none of `exclude`.
/// A term is `name:GLOB`, `tag:TAG`, `queue:NAME` or `kind:2d|3d|terrain|sky`; any other throws Error.
Predicate match_terms(const std::vector<std::string>& only, const std::vector<std::string>& exclude = {});

}  // namespace tessera
