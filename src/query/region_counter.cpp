#include "query/region_counter.hpp"

#include <algorithm>
#include <cstring>

#include "base/rect.hpp"

namespace tessera {
namespace {

/// The first place after `x` that has another id, or `width`.
int run_end(const uint32_t* row, int x, int width) {
  constexpr int kAtOnce = 8;
  int end = x + 1;
  while (end + kAtOnce <= width && std::memcmp(row + end, row + end - 1, kAtOnce * sizeof *row) == 0) end += kAtOnce;
  while (end < width && row[end] == row[x]) ++end;
  return end;
}

void include(Region& region, const Rect& box, uint32_t pixels) {
  region.box = enclosing(region.box, box);
  region.pixels += pixels;
}

}  // namespace

void RegionCounter::add(const uint32_t* ids, size_t stride, const Rect& area, int worker) {
  Region* region = nullptr;
  for (int y = 0; y < area.height; ++y) {
    const uint32_t* row = ids + y * stride;
    for (int x = 0, end = 0; x < area.width; x = end) {
      const uint32_t id = row[x];
      end = run_end(row, x, area.width);
      if (id == 0) continue;
      if (region == nullptr || region->id != id) {
        region = &tallies_[worker].by_id[id];
        region->id = id;
      }
      include(*region, {area.x + x, area.y + y, end - x, 1}, end - x);
    }
  }
}

std::vector<Region> RegionCounter::regions() const {
  std::vector<const Region*> pieces;
  for (const Tally& tally : tallies_) {
    for (const auto& [id, piece] : tally.by_id) pieces.push_back(&piece);
  }
  std::ranges::sort(pieces, {}, &Region::id);
  std::vector<Region> whole;
  for (const Region* piece : pieces) {
    if (whole.empty() || whole.back().id != piece->id) whole.push_back({.id = piece->id});
    include(whole.back(), piece->box, piece->pixels);
  }
  return whole;
}

std::vector<Region> regions_of(const PixelMap<uint32_t>& ids) {
  RegionCounter counter(1);
  counter.add(ids.values.data(), ids.width, {0, 0, ids.width, ids.height}, 0);
  return counter.regions();
}

}  // namespace tessera
