#pragma once

#include "tessera/assets.hpp"

namespace tessera {

/// STL, text or binary. Equal corners are welded into one position, and the facets' normals are left to be computed.
MeshData load_stl(ModelSource& source);

}  // namespace tessera
