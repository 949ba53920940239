#include "render/pass_runner.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <glm/common.hpp>
#include <numeric>
#include <utility>

#include "base/stopwatch.hpp"
#include "render/binner.hpp"

namespace tessera {
namespace {

// What to draw of a pass, and what to do with each finished tile.
struct TileRequest {
  Rect area;
  int samples = 1;
  bool wants_color = false;
  std::vector<TracedFragment>* trace = nullptr;
  // Narrows a tile's pixels to those that are wanted, perhaps none. Empty wants them all.
  std::function<Rect(const Rect&)> narrow;
  std::function<void(TileWorker&, const Rect&)> read;
};

// Cuts a region of several tiles in two, along a border between tiles.
std::array<Rect, 2> halve_region(const TiledArea& region) {
  const Rect& r = region.pixels;
  if (region.rows > 1) {
    const int y = (region.first_row + region.rows / 2) * kTileSide;
    return {{{r.x, r.y, r.width, y - r.y}, {r.x, y, r.width, r.y + r.height - y}}};
  }
  const int x = (region.first_column + region.columns / 2) * kTileSide;
  return {{{r.x, r.y, x - r.x, r.height}, {x, r.y, r.x + r.width - x, r.height}}};
}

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

struct PassRunner::State {
  State(std::shared_ptr<ThreadPool> pool, std::string_view simd, size_t max_entries)
      : threads(std::move(pool)),
        kernels(kernels_for(simd)),
        max_bin_entries(max_entries),
        binner(*threads, kernels),
        workers(threads->size()) {}

  PassStats run(const Pass& pass, const TileRequest& request) {
    PassStats stats;
    Stopwatch watch;
    binner.begin_pass(pass, request.samples);
    for (std::vector<Rect> waiting{request.area}; !waiting.empty();) {
      const TiledArea region(waiting.back());
      waiting.pop_back();
      const size_t budget = region.tile_count() == 1 ? SIZE_MAX : max_bin_entries;
      const bool fits = region.tile_count() <= TiledArea::kMaxTiles && binner.bin(region, budget);
      stats.geometry_ms += watch.lap_ms();
      if (fits) {
        draw_tiles(pass, region, request);
        stats.tiles_ms += watch.lap_ms();
      } else {
        for (const Rect& half : halve_region(region)) waiting.push_back(half);
      }
    }
    return stats;
  }

  void draw_tiles(const Pass& pass, const TiledArea& region, const TileRequest& request) {
    const TileJob job{pass, binner.viewports(), binner.chunks(), request.wants_color, request.trace};
    threads->for_each(region.tile_count(), [&](size_t index, int worker_index) {
      const auto tile = static_cast<int>(index);
      const Rect scissor = request.narrow ? request.narrow(region.tile_pixels(tile)) : region.tile_pixels(tile);
      if (scissor.width == 0) return;
      std::unique_ptr<TileWorker>& worker = workers[worker_index][request.samples == 1 ? 0 : 1];
      if (!worker) worker = kernels.make_tile_worker(request.samples);
      worker->draw(job, tile, scissor);
      if (request.read) request.read(*worker, scissor);
    });
  }

  const std::shared_ptr<ThreadPool> threads;
  const Kernels kernels;
  const size_t max_bin_entries;
  Binner binner;
  std::vector<std::array<std::unique_ptr<TileWorker>, 2>> workers;  // By thread, for one sample and for four.
};

PassRunner::PassRunner(std::shared_ptr<ThreadPool> threads, std::string_view simd, size_t max_bin_entries)
    : state_(std::make_unique<State>(std::move(threads), simd, max_bin_entries)) {}

PassRunner::~PassRunner() = default;

ThreadPool& PassRunner::threads() const { return *state_->threads; }

PassStats PassRunner::draw_color(const Pass& pass, Image& picture) {
  std::atomic<bool> drew = false;
  const auto read = [&](TileWorker& worker, const Rect& part) {
    if (worker.read_color(part, picture) && !drew) drew = true;
  };
  PassStats stats = state_->run(
      pass, {.area = {0, 0, pass.width, pass.height}, .samples = pass.samples, .wants_color = true, .read = read});
  stats.drew_something = drew;
  return stats;
}

void PassRunner::draw_visibility(const Pass& pass, const Rect& area, std::span<Visible> visible) {
  if (area.width <= 0 || area.height <= 0) return;
  const size_t stride = area.width;
  const auto read = [&](TileWorker& worker, const Rect& part) {
    worker.read_visible(part, &visible[(part.y - area.y) * stride + (part.x - area.x)], stride);
  };
  state_->run(pass, {.area = area, .read = read});
}

void PassRunner::draw_visibility(const Pass& pass, std::span<const glm::ivec2> pixels, std::span<Visible> visible) {
  if (pixels.empty()) return;
  const PixelsByTile grouped(pixels);
  const auto narrow = [&](const Rect& part) { return grouped.bounds(grouped.in_tile_of(part)); };
  const auto read = [&](TileWorker& worker, const Rect& part) {
    for (const size_t i : grouped.in_tile_of(part))
      worker.read_visible({pixels[i].x, pixels[i].y, 1, 1}, &visible[i], 1);
  };
  state_->run(pass, {.area = grouped.area(), .narrow = narrow, .read = read});
}

void PassRunner::draw_depth(const Pass& pass, std::span<float> depth) {
  const size_t stride = pass.width;
  const auto read = [&](TileWorker& worker, const Rect& part) {
    worker.read_depth(part, &depth[part.y * stride + part.x], stride);
  };
  state_->run(pass, {.area = {0, 0, pass.width, pass.height}, .read = read});
}

std::vector<TracedFragment> PassRunner::trace(const Pass& pass, glm::ivec2 pixel) {
  std::vector<TracedFragment> fragments;
  state_->run(pass, {.area = {pixel.x, pixel.y, 1, 1}, .wants_color = true, .trace = &fragments});
  return fragments;
}

}  // namespace tessera
