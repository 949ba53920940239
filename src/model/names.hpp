#pragma once

#include <string>
#include <vector>

#include "tessera/scene.hpp"

namespace tessera {

/// What `assign_names` would call each object and sprite, in the order of their ids; empty for one that has a name.
std::vector<std::string> generated_names(const Scene& scene);

}  // namespace tessera
