// KHR_materials_variants.
#pragma once

#include <string>
#include <vector>

#include "loaders/gltf/document.hpp"

namespace tessera::gltf {

/// One with no name goes by its index.
std::vector<std::string> read_variant_names(Document& document);

/// -1 for an empty `name`. Throws Error if it is none of `names`.
int find_variant(const std::string& name, const std::vector<std::string>& names);

/// The index of the primitive's material in that variant, or -1.
int material_of(const Value& root, const Value& primitive, int variant);

}  // namespace tessera::gltf
