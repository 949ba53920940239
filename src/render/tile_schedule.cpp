#include "render/tile_schedule.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "raster/screen.hpp"

namespace tessera {
namespace {

// A task is cut up if it is more than this share of one thread's work.
constexpr uint64_t kLeastTasksPerThread = 4;
// With less work than this in all, waking another thread takes longer than it saves.
constexpr uint64_t kLeastSharedCost = 512;

// Each strip is one row of patches. It sets up the tile's triangles for itself, but draws only its own.
void cut_into_strips(std::vector<TileTask>& tasks, size_t index) {
  const TileTask whole = tasks[index];
  const int bottom = whole.scissor.y + whole.scissor.height;
  for (int y = whole.scissor.y; y < bottom;) {
    const int end = std::min((y & -kPatchSide) + kPatchSide, bottom);
    TileTask& strip = y == whole.scissor.y ? tasks[index] : tasks.emplace_back(whole);
    strip.scissor.y = y;
    strip.scissor.height = end - y;
    strip.cost = whole.cost * (end - y) / whole.scissor.height;
    y = end;
  }
}

// A counting sort by the cost's power of two. It is stable, so neighbours of like cost still share their cache lines.
void put_costliest_first(std::vector<TileTask>& tasks) {
  std::array<size_t, 65> starts{};
  for (const TileTask& task : tasks) ++starts[std::countl_zero(task.cost)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
  const std::vector<TileTask> unsorted = tasks;
  for (const TileTask& task : unsorted) tasks[starts[std::countl_zero(task.cost)]++] = task;
}

}  // namespace

void schedule_tiles(std::vector<TileTask>& tasks, int threads) {
  uint64_t total = 0;
  for (const TileTask& task : tasks) total += task.cost;
  if (threads == 1 || total < kLeastSharedCost) return;
  const uint64_t longest = total / (kLeastTasksPerThread * threads);
  for (size_t index = 0, count = tasks.size(); index < count; ++index) {
    if (tasks[index].cost > longest) cut_into_strips(tasks, index);
  }
  put_costliest_first(tasks);
}

}  // namespace tessera
