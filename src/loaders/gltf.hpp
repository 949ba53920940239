#pragma once

#include "tessera/assets.hpp"

namespace tessera {

/// Reads glTF 2.0, as text or GLB: the default scene in its default pose. docs/gltf.md has the details.
MeshData load_gltf(ModelSource& source, ThreadPool& pool);

}  // namespace tessera
