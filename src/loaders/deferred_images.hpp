#pragma once

#include <memory>

#include "assets/texel_budget.hpp"

namespace tessera::detail {

/// With one of these in its request, an AssetCache reads only the headers of an asset's textures. Whoever asked must
/// then count and decode them.
struct DeferredImages {
  bool coverage_only = false;  ///< As in LoadOptions.
  /// Set by the cache, or left null. The meshes that are made of one model's nodes all get the same list.
  std::shared_ptr<const TextureImages> images;
};

}  // namespace tessera::detail
