#pragma once

#include "tessera/assets.hpp"

namespace tessera {

/// PLY, as text or in either byte order. A file with neither faces nor edges is a point cloud.
MeshData load_ply(ModelSource& source);

}  // namespace tessera
