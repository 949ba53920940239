#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tessera/scene.hpp"

namespace tessera {

/// What `assign_names` would call each object and sprite, in the order of their ids; empty for one that has a name.
std::vector<std::string> generated_names(const Scene& scene);

/// Whether `assign_names` hands out such names. They shift when an object before them is added or deleted.
bool is_generated_name(std::string_view name);

}  // namespace tessera
