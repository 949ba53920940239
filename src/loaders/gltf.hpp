#pragma once

#include "tessera/assets.hpp"

namespace tessera {

/// Reads glTF 2.0, as text or GLB: the default scene in its default pose. docs/gltf.md has the details.
MeshData load_gltf(ModelSource& source, ThreadPool& pool);
/// The same, but it leaves the images that the file embeds for `decode_texture`.
MeshData load_gltf_undecoded(ModelSource& source, ThreadPool& pool);

}  // namespace tessera
