// What many cores would wait for, worked out on one: bench/cores SCENE...
//
// A frame is cut up as it would be for 16 and for 64 threads, and one thread runs and times every task. The tasks of
// each loop are then dealt, in their order, to whichever imagined core is free first. The speed-up is the frame on one
// thread over the serial time plus each loop's last core. It leaves out memory bandwidth and the time that waking a
// thread takes, so it is an upper bound, and computed rather than measured.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <numeric>
#include <queue>
#include <vector>

#include "base/stopwatch.hpp"
#include "base/thread_pool.hpp"
#include "tessera/renderer.hpp"
#include "tessera/scene_file.hpp"

namespace tessera {
namespace {

constexpr int kRounds = 7;

struct Rehearsal {
  double serial_ms = 0;
  std::vector<ThreadPool::TaskTimes> loops;

  double longest_task_ms() const {
    double longest = 0;
    for (const ThreadPool::TaskTimes& tasks : loops) longest = std::max(longest, std::ranges::max(tasks));
    return longest;
  }

  double frame_ms(int cores) const {
    double total = serial_ms;
    for (const ThreadPool::TaskTimes& tasks : loops) {
      std::priority_queue free_at{std::greater(), std::vector<double>(cores)};
      double last = 0;
      for (const double task : tasks) {
        const double end = free_at.top() + task;
        free_at.pop();
        free_at.push(end);
        last = std::max(last, end);
      }
      total += last;
    }
    return total;
  }
};

/// Each time is the least of several frames', since anything else that the machine does only adds to it.
Rehearsal rehearse(const Scene& scene, int threads) {
  const std::shared_ptr<ThreadPool> pool = make_thread_pool(threads);
  Renderer renderer({.threads = pool});
  Image picture;
  Rehearsal best;
  for (int round = 0; round < kRounds; ++round) {
    Rehearsal now;
    pool->record(&now.loops);
    Stopwatch watch;
    renderer.render_into(picture, scene);
    now.serial_ms = watch.lap_ms();
    pool->record(nullptr);
    for (const ThreadPool::TaskTimes& tasks : now.loops) now.serial_ms -= std::reduce(tasks.begin(), tasks.end());
    if (round <= 1) best = now;  // The first frame has loops of its own, for what is made once.
    best.serial_ms = std::min(best.serial_ms, now.serial_ms);
    for (size_t i = 0; i < best.loops.size(); ++i) {
      std::ranges::transform(best.loops[i], now.loops.at(i), best.loops[i].begin(), std::ranges::min);
    }
  }
  return best;
}

void report(const std::string& name, const Scene& scene) {
  const double alone_ms = rehearse(scene, 1).frame_ms(1);
  const Rehearsal sixteen = rehearse(scene, 16);
  const Rehearsal many = rehearse(scene, 64);
  std::printf("| %s | %.1f | %.2f | %.2f%% | %.1fx | %.1fx |\n", name.c_str(), alone_ms, many.longest_task_ms(),
              100 * many.serial_ms / alone_ms, alone_ms / sixteen.frame_ms(16), alone_ms / many.frame_ms(64));
}

}  // namespace
}  // namespace tessera

int main(int argc, char** argv) try {
  std::printf(
      "\n| scene | one thread, ms | longest task, ms | serial share | 16 cores, computed | 64 cores, computed |\n");
  std::printf("|---|--:|--:|--:|--:|--:|\n");
  tessera::AssetCache assets;
  for (const std::filesystem::path& file : std::vector<std::filesystem::path>(argv + 1, argv + argc)) {
    tessera::Scene scene = tessera::load_scene(file, assets);
    tessera::report('`' + file.stem().string() + '`', scene);
    if (file != argv[1]) continue;
    scene.image.width = scene.image.height = 256;
    tessera::report("the same at 256x256", scene);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
