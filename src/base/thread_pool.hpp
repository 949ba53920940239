// A pool that runs the iterations of loops. Loops may nest, and several threads may start them at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "tessera/threads.hpp"

namespace tessera {

inline constexpr int kMaxThreads = 1024;

/// The processors that this process may use: its affinity mask, capped by its control group's quota.
int usable_processors();

class ThreadPool {
 public:
  /// `worker` is below `size()`, and no two tasks of one loop that run at the same time share it.
  using Task = std::function<void(size_t index, int worker)>;

  /// `threads` is as for `make_thread_pool`. A `shuffle_seed` other than 0 runs each loop's tasks in a random order,
  /// for tests. No thread starts until a loop has work for it.
  explicit ThreadPool(int threads, uint32_t shuffle_seed = 0);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return size_; }

  /// Runs `task` for each index below `count` and waits for them all. If tasks throw, those of higher index may be
  /// skipped, and the exception of the lowest index is rethrown, so the outcome never depends on timing.
  void for_each(size_t count, const Task& task);

  /// Runs `body(begin, end)` over consecutive ranges of `grain` indices.
  void for_ranges(size_t count, size_t grain, const std::function<void(size_t begin, size_t end)>& body);

  /// The wall-clock time spent so far in outermost loops of several tasks. The rest of a program's time is serial.
  double parallel_ms() const { return static_cast<double>(parallel_ns_.load()) * 1e-6; }

 private:
  struct Loop;

  void start_threads(size_t wanted);
  void serve_until(std::unique_lock<std::mutex>& lock, const Loop* within, const std::function<bool()>& done);
  void work_on(std::unique_lock<std::mutex>& lock, Loop& loop);
  void announce();

  static thread_local const Loop* current_loop;

  const int size_;
  const uint32_t shuffle_seed_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<uint64_t> announcements_ = 0;
  std::atomic<int64_t> parallel_ns_ = 0;
  std::vector<Loop*> loops_;
  std::vector<std::thread> threads_;
  bool stopping_ = false;
};

}  // namespace tessera
