#include "loaders/builtin_loaders.hpp"

#include "loaders/obj.hpp"
#include "loaders/ply.hpp"
#include "loaders/stl.hpp"

namespace tessera {

void register_builtin_loaders(AssetCache& cache) {
  ThreadPool& pool = *cache.threads();
  cache.register_loader(".obj", [&pool](ModelSource& source) { return load_obj(source, pool); });
  cache.register_loader(".stl", load_stl);
  cache.register_loader(".ply", load_ply);
}

}  // namespace tessera
