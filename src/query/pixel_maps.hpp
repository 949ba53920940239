// Turning what is visible into a value for each pixel.
#pragma once

#include <algorithm>
#include <vector>

#include "base/memory.hpp"
#include "query/inspection.hpp"

namespace tessera {

/// `value_of(pixel, visible)` wherever `pass` draws something in `area`, and `nothing` elsewhere. Each task works with
/// a copy of `value_of`, which may therefore remember things.
template <typename T, typename ValueOf>
PixelMap<T> map_pixels(PassRunner& runner, const Pass& pass, const Rect& area, T nothing, const ValueOf& value_of) {
  constexpr int kPixelsPerBand = 1 << 22;
  constexpr size_t kRowsPerTask = 16;
  const auto width = static_cast<size_t>(area.width);
  const int band_height = std::min(area.height, kPixelsPerBand / area.width);
  PixelMap<T> map{area.width, area.height, std::vector<T>(width * area.height, nothing)};
  Buffer<Visible> visible(width * band_height);

  for (int top = 0; top < area.height; top += band_height) {
    const Rect band{area.x, area.y + top, area.width, std::min(band_height, area.height - top)};
    runner.draw_visibility(pass, band, std::span(visible.data(), width * band.height));
    runner.threads().for_ranges(band.height, kRowsPerTask, [&](size_t begin, size_t end) {
      ValueOf own = value_of;
      for (size_t row = begin; row < end; ++row) {
        for (size_t x = 0; x < width; ++x) {
          const Visible& seen = visible[row * width + x];
          if (is_a_draw(seen)) map.values[(top + row) * width + x] = own(glm::ivec2(band.x + x, band.y + row), seen);
        }
      }
    });
  }
  return map;
}

/// The ids of the parts that have `marks`.
PixelMap<uint32_t> map_ids(Inspection& inspection, Marks marks, const Rect& area);

/// Each value other than 0 that occurs, in order, with its count and its box; names are left empty. `corner` is where
/// the map lies in the picture.
std::vector<Region> regions_of(const PixelMap<uint32_t>& ids, const glm::ivec2& corner = {0, 0});

}  // namespace tessera
