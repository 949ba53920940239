#include "render/scattered_pixels.hpp"

#include <glm/common.hpp>
#include <numeric>

#include "base/rect.hpp"
#include "raster/bins.hpp"

namespace tessera {
namespace {

// Scattered pixels, grouped by the tile that holds them.
class PixelsByTile {
 public:
  explicit PixelsByTile(std::span<const glm::ivec2> pixels) : pixels_(pixels), order_(pixels.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    region_ = TiledArea(bounds(order_));
    starts_.assign(region_.tile_count() + 2, 0);
    for (const glm::ivec2 pixel : pixels) ++starts_[region_.tile_at(pixel.x, pixel.y) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t i = 0; i < pixels.size(); ++i) order_[starts_[region_.tile_at(pixels[i].x, pixels[i].y) + 1]++] = i;
  }

  const Rect& area() const { return region_.pixels; }

  // The indices of the pixels in the tile that holds `part`.
  std::span<const size_t> in_tile_of(const Rect& part) const {
    const int tile = region_.tile_at(part.x, part.y);
    return {order_.data() + starts_[tile], order_.data() + starts_[tile + 1]};
  }

  Rect bounds(std::span<const size_t> indices) const {
    if (indices.empty()) return {};
    glm::ivec2 low = pixels_[indices[0]];
    glm::ivec2 high = low;
    for (const size_t i : indices) {
      low = glm::min(low, pixels_[i]);
      high = glm::max(high, pixels_[i]);
    }
    return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
  }

 private:
  std::span<const glm::ivec2> pixels_;
  std::vector<size_t> order_, starts_;
  TiledArea region_{{}};
};

}  // namespace

std::vector<Visible> visible_at(PassRunner& runner, Pass pass, DrawMask group, std::span<const glm::ivec2> pixels) {
  std::vector<Visible> visible(pixels.size());
  if (pixels.empty()) return visible;
  const PixelsByTile grouped(pixels);
  const auto narrow = [&](const Rect& part) { return grouped.bounds(grouped.in_tile_of(part)); };
  const auto read = [&](const VisibleTile& tile, int /*worker*/) {
    for (const size_t i : grouped.in_tile_of(tile.area)) {
      const glm::ivec2 pixel = pixels[i];
      if (contains(tile.area, pixel.x, pixel.y)) visible[i] = tile.at(pixel.x, pixel.y);
    }
  };
  pass.scissor = grouped.area();
  runner.run({std::move(pass), {.visibility = {{group, read}}, .narrow = narrow}});
  return visible;
}

std::vector<TracedFragment> trace_at(PassRunner& runner, Pass pass, DrawMask group, glm::ivec2 pixel) {
  TraceTarget trace{group};
  pass.scissor = {pixel.x, pixel.y, 1, 1};
  runner.run({std::move(pass), {.trace = &trace}});
  return std::move(trace.fragments);
}

}  // namespace tessera
