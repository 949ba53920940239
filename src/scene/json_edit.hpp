// Changing one value of a parsed document.
#pragma once

#include <string>
#include <vector>

#include "scene/json.hpp"
#include "tessera/scene_file.hpp"

namespace tessera {

/// What messages call the edit.
std::string edit_origin(const SceneEdit& edit);

/// The keys, indices and names that the edit's pointer is made of. Throws Error if it is not a pointer.
std::vector<std::string> edit_path(const SceneEdit& edit);

/// Replaces or adds the value, making any objects and lists that are missing on the way to it. `-`, or the index just
/// past a list's end, appends. Every other value keeps its place in the file. Throws Error.
void apply_edit(JsonDocument& document, const SceneEdit& edit);

}  // namespace tessera
