// A pool that runs the iterations of loops. Loops may nest, and several threads may start them at once.
//
// Starting, joining and ending a loop take no lock. A thread with nothing to do spins for a moment and then parks.
// Whoever starts or joins a loop wakes at most two more while tasks are left, so waking spreads like a tree and stops
// when it is not needed. The end of a loop wakes only the thread that waits for it.
#pragma once

#include <atomic>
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

  /// The milliseconds that each task of one loop took.
  using TaskTimes = std::vector<double>;
  /// For benchmarks. While `loops` is not null, the caller runs every task itself, and outermost loops are added to it.
  /// That shows how the work is cut up for a pool of any size, on a machine with few cores.
  void record(std::vector<TaskTimes>* loops) { recorded_ = loops; }

 private:
  struct Loop;
  struct Slot;
  struct Sleeper;

  void run_recorded(size_t count, const Task& task);
  Slot* publish(Loop& loop);
  void work_on(Loop& loop, int worker);
  bool help(const Loop* within);
  void serve(Slot* awaited);
  void park(Slot* awaited, uint64_t seen);
  bool is_over(const Slot* awaited) const;
  void recruit(const Loop& loop);
  void start_thread();
  int wake(int most, const std::function<bool(const Sleeper&)>& is_wanted);

  static thread_local const Loop* current_loop;

  const int size_;
  const uint32_t shuffle_seed_;
  std::vector<TaskTimes>* recorded_ = nullptr;
  std::vector<Slot> slots_;
  std::atomic<size_t> slots_used_ = 0;  ///< No slot from here on has ever been taken.
  std::atomic<uint64_t> published_ = 0;
  std::atomic<int64_t> parallel_ns_ = 0;
  std::atomic<int> started_ = 0, parked_count_ = 0;
  std::atomic<bool> stopping_ = false;

  std::mutex parking_mutex_;  ///< For the two lists, which only a thread that parks, wakes or starts one needs.
  std::vector<Sleeper*> parked_;
  std::vector<std::thread> threads_;
};

}  // namespace tessera
