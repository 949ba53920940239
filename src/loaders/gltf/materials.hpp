#pragma once

#include <span>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

/// One for each material in the file. Only those that `sections` use get more than a name, so no other's images are
/// read.
std::vector<NamedMaterial> read_materials(const Document& document, std::span<const MeshSection> sections,
                                          ModelSource& source, ThreadPool& pool);

}  // namespace tessera::gltf
