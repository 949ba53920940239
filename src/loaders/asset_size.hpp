// About how many bytes an asset keeps alive.
#pragma once

#include <cstddef>

#include "tessera/mesh.hpp"
#include "tessera/texture.hpp"

namespace tessera {

struct Rig;

size_t asset_size(const TextureImage& image);
size_t asset_size(const SkyImage& sky);
/// These two include the textures of their materials.
size_t asset_size(const Mesh& mesh);
size_t asset_size(const Rig& rig);
size_t asset_size(const MeshData& data);

}  // namespace tessera
