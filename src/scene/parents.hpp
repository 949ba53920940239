// Checking the `parent` of lights and cameras, once the objects have their names.
#pragma once

#include "scene/sections.hpp"
#include "tessera/scene.hpp"

namespace tessera {

/// `scene` was read from `sections`. Throws Error.
void check_parents(const Sections& sections, const Scene& scene);

}  // namespace tessera
