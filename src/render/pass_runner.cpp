#include "render/pass_runner.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <deque>
#include <utility>

#include "base/stopwatch.hpp"
#include "render/tile_drawer.hpp"
#include "render/tile_schedule.hpp"

namespace tessera {
namespace {

// What a tile costs before any triangle, in the units of the bins' costs.
constexpr uint64_t kBareTileCost = 16;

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

// Bins for four samples hold all that covers a pixel's centre, so they serve every target.
int samples_to_bin(const PassJob& job) { return job.targets.has_color() ? job.pass.samples : 1; }

DrawMask groups_to_bin(const Targets& targets) {
  DrawMask groups = targets.has_color() || targets.z != nullptr ? kEveryDraw : 0;
  for (const VisibilityTarget& target : targets.visibility) groups |= target.group;
  return targets.trace != nullptr ? groups | targets.trace->group : groups;
}

[[maybe_unused]] bool is_sound(const PassJob& job) {
  const auto& [pass, targets] = job;
  const Rect area = pass.area();
  const auto fits = [&](const auto* image) {
    return image == nullptr || (image->width() == job.pass.width && image->height() == job.pass.height);
  };
  return area.x >= 0 && area.y >= 0 && area.x + area.width <= pass.width && area.y + area.height <= pass.height &&
         fits(targets.color) && fits(targets.linear) && fits(targets.z) &&
         pass.draws.size() == (pass.layers.empty() ? 0 : pass.layers.back().end_draw);
}

}  // namespace

struct PassRunner::State {
  // A pass that is under way. It is drawn a region at a time, and mostly in one.
  struct RunningPass {
    Binner binner;
    std::vector<Rect> waiting;
    bool is_binned = false;
  };

  State(std::shared_ptr<ThreadPool> pool, std::string_view simd, size_t max_entries)
      : threads(std::move(pool)), kernels(kernels_for(simd)), max_bin_entries(max_entries), drawers(threads->size()) {}

  // Bins the next region of each pass that has one. Returns false if none has.
  bool bin_regions(size_t pass_count) {
    chunks.clear();
    for (size_t i = 0; i < pass_count; ++i) {
      RunningPass& pass = running[i];
      pass.is_binned = !pass.waiting.empty();
      if (!pass.is_binned) continue;
      while (TiledArea(pass.waiting.back()).tile_count() > TiledArea::kMaxTiles) halve_last(pass);
      const TiledArea region(pass.waiting.back());
      pass.binner.begin_region(region, region.tile_count() == 1 ? SIZE_MAX : max_bin_entries / pass_count);
      for (size_t chunk = 0; chunk < pass.binner.chunk_count(); ++chunk) chunks.emplace_back(&pass.binner, chunk);
    }
    threads->for_each(chunks.size(), [&](size_t i, int) { chunks[i].first->bin_chunk(chunks[i].second, kernels); });
    for (size_t i = 0; i < pass_count; ++i) {
      RunningPass& pass = running[i];
      if (!pass.is_binned) continue;
      pass.is_binned = pass.binner.end_region();
      pass.is_binned ? pass.waiting.pop_back() : halve_last(pass);
    }
    return !chunks.empty();
  }

  static void halve_last(RunningPass& pass) {
    const std::array<Rect, 2> halves = halve_region(TiledArea(pass.waiting.back()));
    pass.waiting.back() = halves[0];
    pass.waiting.push_back(halves[1]);
  }

  void draw_tiles(std::span<const PassJob> jobs) {
    tasks.clear();
    for (uint32_t i = 0; i < jobs.size(); ++i) {
      const Binner& binner = running[i].binner;
      const auto& narrow = jobs[i].targets.narrow;
      for (int tile = 0; running[i].is_binned && tile < binner.region().tile_count(); ++tile) {
        const Rect scissor = narrow ? narrow(binner.region().tile_pixels(tile)) : binner.region().tile_pixels(tile);
        if (scissor.width > 0) tasks.push_back({i, tile, scissor, kBareTileCost + binner.cost(tile)});
      }
    }
    schedule_tiles(tasks, threads->size());
    threads->for_each(tasks.size(), [&](size_t index, int worker) {
      const TileTask& task = tasks[index];
      drawers[worker].draw(jobs[task.job], running[task.job].binner, task, kernels, worker);
    });
  }

  const std::shared_ptr<ThreadPool> threads;
  const Kernels kernels;
  const size_t max_bin_entries;
  std::vector<TileDrawer> drawers;  // By thread.
  std::deque<RunningPass> running;
  std::vector<std::pair<Binner*, size_t>> chunks;
  std::vector<TileTask> tasks;
};

PassRunner::PassRunner(std::shared_ptr<ThreadPool> threads, std::string_view simd, size_t max_bin_entries)
    : state_(std::make_unique<State>(std::move(threads), simd, max_bin_entries)) {}

PassRunner::~PassRunner() = default;

ThreadPool& PassRunner::threads() const { return *state_->threads; }

const Kernels& PassRunner::kernels() const { return state_->kernels; }

PassStats PassRunner::run(std::span<const PassJob> jobs) {
  assert(std::ranges::all_of(jobs, is_sound));
  State& state = *state_;
  Stopwatch watch;
  if (state.running.size() < jobs.size()) state.running.resize(jobs.size());
  for (size_t i = 0; i < jobs.size(); ++i) {
    const Rect area = jobs[i].pass.area();
    state.running[i].waiting.assign(area.width > 0 && area.height > 0 ? 1 : 0, area);
    state.running[i].binner.begin_pass(jobs[i].pass, samples_to_bin(jobs[i]), groups_to_bin(jobs[i].targets),
                                       threads().size());
  }
  PassStats stats;
  try {
    while (state.bin_regions(jobs.size())) {
      stats.geometry_ms += watch.lap_ms();
      state.draw_tiles(jobs);
      stats.tiles_ms += watch.lap_ms();
    }
  } catch (...) {
    for (TileDrawer& drawer : state.drawers) drawer = {};  // One may have stopped in the middle of a tile.
    throw;
  }
  for (TileDrawer& drawer : state.drawers) stats.drew_something |= std::exchange(drawer.drew_something, false);
  return stats;
}

}  // namespace tessera
