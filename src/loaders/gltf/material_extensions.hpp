// The KHR_materials_* extensions that `pbr` has keys for.
#pragma once

#include <functional>

#include "loaders/gltf/document.hpp"
#include "tessera/material.hpp"

namespace tessera::gltf {

/// Fills a texture from a glTF "textureInfo", which may be absent.
using TextureReader = std::function<void(const Value& info, TexelKind kind, Texture& texture)>;

/// `from` is an item of "materials". The maps of a layer that is switched off are not read, and an extension that is
/// not valid is left out with a warning.
void read_material_extensions(Document& document, const Value& from, const TextureReader& read_texture,
                              Material& material);

}  // namespace tessera::gltf
