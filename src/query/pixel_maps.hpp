// Targets that turn a pass's visibility buffer into a value for each pixel, a tile at a time. Each gives its map the
// right size at once, and refers to it until the pass has run.
#pragma once

#include <algorithm>
#include <cstring>

#include "base/huge_vector.hpp"
#include "query/inspection.hpp"
#include "query/region_counter.hpp"

namespace tessera {

/// Where a tile's row goes. A map's rows lie too far apart for the processor to foresee, so this fetches a later one.
template <typename T>
T* row_to_write(PixelMap<T>& map, int x, int y, int count) {
  constexpr int kRowsAhead = 8, kPerCacheLine = 64 / sizeof(T);
  const auto at = [&](int row) { return &map.values[static_cast<size_t>(row) * map.width + x]; };
  const T* const ahead = at(std::min(y + kRowsAhead, map.height - 1));
  for (int i = 0; i < count; i += kPerCacheLine) __builtin_prefetch(ahead + i, 1);
  return at(y);
}

/// Keeps the memory, and whatever values are in it.
template <typename T>
void resize(PixelMap<T>& map, int width, int height) {
  const size_t count = static_cast<size_t>(width) * height;
  if (map.values.capacity() < count) reserve_on_huge_pages(map.values, count);
  map.values.resize(count);
  map.width = width;
  map.height = height;
}

/// The same, but all zero. Long stretches are cleared faster than the short rows of empty tiles would be.
template <typename T>
void resize_and_clear(PixelMap<T>& map, int width, int height, ThreadPool& threads) {
  constexpr size_t kGrain = (size_t{256} << 10) / sizeof(T);
  const size_t old_count = map.values.size();
  resize(map, width, height);  // What it adds is zero already.
  threads.for_ranges(std::min(old_count, map.values.size()), kGrain, [&](size_t begin, size_t end) {
    std::memset(static_cast<void*>(&map.values[begin]), 0, (end - begin) * sizeof(T));
  });
}

/// `value_of(visible)` wherever a draw shows in `area`, which is the pass's, and `nothing` elsewhere.
template <typename T, typename ValueOf>
VisibilityTarget primitive_target(DrawMask group, const Rect& area, PixelMap<T>& map, T nothing, ValueOf value_of) {
  resize(map, area.width, area.height);
  return {group, [&map, area, nothing, value_of](const VisibleTile& tile, int /*worker*/) {
            tile.for_each_run([&](int x, int y, int count, int32_t handle) {
              std::fill_n(&map.values[static_cast<size_t>(y - area.y) * area.width + (x - area.x)], count,
                          handle < kHandlesPerSet ? nothing : value_of(visible_of(tile.sets, handle)));
            });
          }};
}

/// `counter` is given each tile while it is still in its worker's cache.
VisibilityTarget id_target(const Inspection& inspection, DrawMask group, const Rect& area, PixelMap<uint32_t>& map,
                           RegionCounter& counter);

/// Of the last 3D fragment at each pixel of the picture, and 0 for nothing. One of the two may be null.
VisibilityTarget surface_target(const Inspection& inspection, PixelMap<float>* depth, PixelMap<glm::vec3>* normals);

}  // namespace tessera
