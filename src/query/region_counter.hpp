// The pixels and the box of each id in an id map.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "tessera/query.hpp"

namespace tessera {

/// Finds where each id shows, from pieces of a picture that several workers may add at once.
class RegionCounter {
 public:
  explicit RegionCounter(size_t workers) : tallies_(workers) {}

  /// `ids` is the top left of `area`, in rows that are `stride` apart.
  void add(const uint32_t* ids, size_t stride, const Rect& area, int worker);
  /// Each id other than 0 that occurs, in order, with its count and its box; names are left empty.
  std::vector<Region> regions() const;

 private:
  struct alignas(64) Tally {
    std::unordered_map<uint32_t, Region> by_id;
  };

  std::vector<Tally> tallies_;
};

/// What a RegionCounter finds in a whole map.
std::vector<Region> regions_of(const PixelMap<uint32_t>& ids);

}  // namespace tessera
