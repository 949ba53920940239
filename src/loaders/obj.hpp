#pragma once

#include "base/thread_pool.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// Wavefront OBJ, with its MTL libraries and their maps. Results, warnings and errors are the same on any pool.
MeshData load_obj(ModelSource& source, ThreadPool& pool);

}  // namespace tessera
