#include "query/pixel_maps.hpp"

namespace tessera {
namespace {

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

}  // namespace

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

}  // namespace tessera
