#pragma once

#include <memory>
#include <string>

#include "assets/rig.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// Reads glTF 2.0, as text or GLB: its default scene, with the materials of `variant` unless that is empty. It leaves
/// the images that the file embeds for `decode_texture`. docs/gltf.md has the details.
std::shared_ptr<const Rig> load_gltf(ModelSource& source, const std::string& variant, ThreadPool& pool);

}  // namespace tessera
