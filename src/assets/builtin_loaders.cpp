#include "assets/builtin_loaders.hpp"

namespace tessera {

void register_builtin_loaders(AssetCache& /*cache*/) {}

}  // namespace tessera
