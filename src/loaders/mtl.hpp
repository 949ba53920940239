#pragma once

#include <span>
#include <vector>

#include "base/thread_pool.hpp"
#include "loaders/mtl_text.hpp"
#include "tessera/assets.hpp"

namespace tessera {

/// A material for each entry. Their maps are read side by side.
std::vector<Material> read_mtl_materials(std::span<const MtlEntry* const> entries, ModelSource& source,
                                         ThreadPool& pool);

}  // namespace tessera
