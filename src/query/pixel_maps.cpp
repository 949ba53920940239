#include "query/pixel_maps.hpp"

#include <cstring>
#include <unordered_map>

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

/// All triangles of a set have one id, so this need not find where their runs end. `corner` is the tile's, in `map`.
void read_ids(const Inspection& inspection, const VisibleTile& tile, const glm::ivec2& corner,
              PixelMap<uint32_t>& map) {
  const auto write_rows = [&](const auto& id_of) {
    const int width = tile.area.width;
    for (int y = 0; y < tile.area.height; ++y) {
      const int32_t* const handles = tile.handles + y * kTileSide;
      std::transform(handles, handles + width, row_to_write(map, corner.x, corner.y + y, width), id_of);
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

}  // namespace

VisibilityTarget id_target(const Inspection& inspection, DrawMask group, const Rect& area, PixelMap<uint32_t>& map) {
  resize(map, area.width, area.height);
  return {group, [&inspection, &map, area](const VisibleTile& tile, int /*worker*/) {
            read_ids(inspection, tile, {tile.area.x - area.x, tile.area.y - area.y}, map);
          }};
}

Rect enclosing(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

std::vector<Region> regions_of(const PixelMap<uint32_t>& ids, const glm::ivec2& corner) {
  std::vector<Region> regions;
  std::unordered_map<uint32_t, size_t> index_of;
  for (int y = 0; y < ids.height; ++y) {
    const uint32_t* row = &ids.at(0, y);
    for (int x = 0, end = 0; x < ids.width; x = end) {
      const uint32_t id = row[x];
      end = run_end(row, x, ids.width);
      if (id == 0) continue;
      const Rect run{corner.x + x, corner.y + y, end - x, 1};
      const auto [entry, is_new] = index_of.try_emplace(id, regions.size());
      if (is_new) regions.push_back({.id = id, .box = run});
      Region& region = regions[entry->second];
      region.pixels += run.width;
      region.box = enclosing(region.box, run);
    }
  }
  std::ranges::sort(regions, {}, &Region::id);
  return regions;
}

}  // namespace tessera
