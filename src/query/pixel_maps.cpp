#include "query/pixel_maps.hpp"

#include <cstring>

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

/// All triangles of a set have one id, so this need not find where their runs end. Rows are kTileSide apart.
void read_ids(const Inspection& inspection, const VisibleTile& tile, uint32_t* ids) {
  const auto write_rows = [&](const auto& id_of) {
    for (int y = 0; y < tile.area.height; ++y) {
      const int32_t* const handles = tile.handles + y * kTileSide;
      std::transform(handles, handles + tile.area.width, ids + y * kTileSide, id_of);
    }
  };
  std::vector<uint32_t> id_of_set = {0};
  id_of_set.reserve(tile.sets.size());
  for (size_t set = 1; set < tile.sets.size(); ++set) id_of_set.push_back(inspection.part(tile.sets[set].draw).id);
  const uint32_t last = id_of_set.back();
  // Many tiles hold only one object, and a choice becomes vector code where a lookup does not.
  if (std::all_of(id_of_set.begin() + 1, id_of_set.end(), [&](uint32_t id) { return id == last; })) {
    write_rows([last](int32_t handle) { return handle < kHandlesPerSet ? 0 : last; });
  } else {
    write_rows([&](uint32_t handle) { return id_of_set[handle / kHandlesPerSet]; });
  }
}

void include(Region& region, const Rect& box, uint32_t pixels) {
  region.box = region.pixels == 0 ? box : enclosing(region.box, box);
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

VisibilityTarget id_target(const Inspection& inspection, DrawMask group, const Rect& area, PixelMap<uint32_t>& map,
                           RegionCounter& counter) {
  resize_and_clear(map, area.width, area.height, inspection.threads());
  return {group, [&inspection, &map, &counter, area](const VisibleTile& tile, int worker) {
            if (tile.sets.size() <= 1) return;
            uint32_t ids[kTileSide * kTileSide];
            read_ids(inspection, tile, ids);
            counter.add(ids, kTileSide, tile.area, worker);
            const auto [left, top, width, height] = tile.area;
            for (int y = 0; y < height; ++y) {
              std::copy_n(ids + y * kTileSide, width, row_to_write(map, left - area.x, top - area.y + y, width));
            }
          }};
}

Rect enclosing(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

std::vector<Region> regions_of(const PixelMap<uint32_t>& ids) {
  RegionCounter counter(1);
  counter.add(ids.values.data(), ids.width, {0, 0, ids.width, ids.height}, 0);
  return counter.regions();
}

}  // namespace tessera
