// Interning materials: equal ones become one, which is kept once and whose draws are shaded together.
#pragma once

#include <array>
#include <mutex>
#include <unordered_map>

#include "tessera/material.hpp"

namespace tessera {

/// Whether every member is equal. Textures are if they share an image.
bool is_same(const Material& a, const Material& b);

/// Any number of threads may use it at once.
class MaterialSet {
 public:
  /// The result lasts as long as the set.
  const Material& intern(Material material);

 private:
  struct Shard {
    std::mutex mutex;
    std::unordered_multimap<size_t, Material> by_hash;
  };

  std::array<Shard, 16> shards_;
};

}  // namespace tessera
