#pragma once

#include <span>

#include "assets/rig.hpp"
#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

/// Gives `rig` one for each material in the file, and each shape its own, which `primitives` name. Only those that are
/// used get more than a name, so no other's images are read. `variant` is an index, or -1.
void read_materials(Document& document, std::span<const Value> primitives, int variant, Rig& rig, ThreadPool& pool);

}  // namespace tessera::gltf
