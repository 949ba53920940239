#include "base/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <numeric>
#include <random>
#include <system_error>
#include <utility>

#include "tessera/error.hpp"

namespace tessera {
namespace {

using PoolClock = std::chrono::steady_clock;

// The next stage of a frame is rarely further off than this, and waking a sleeper takes about as long.
constexpr std::chrono::microseconds kSpinBeforeSleep{200};

int checked_thread_count(int threads) {
  if (threads < 0 || threads > kMaxThreads) {
    throw Error("the number of threads must be at most " + std::to_string(kMaxThreads) + " and not negative");
  }
  return threads > 0 ? threads : std::min(usable_processors(), kMaxThreads);
}

}  // namespace

struct ThreadPool::Loop {
  const Task& task;
  const size_t count;
  const Loop* const parent;
  std::vector<size_t> shuffled;
  std::atomic<size_t> next = 0;
  std::atomic<size_t> failed_index = SIZE_MAX;
  std::exception_ptr failure;
  int joined = 0, working = 0;

  bool is_within(const Loop* outer) const {
    for (const Loop* loop = this; loop != outer; loop = loop->parent) {
      if (loop == nullptr) return false;
    }
    return true;
  }
};

thread_local const ThreadPool::Loop* ThreadPool::current_loop = nullptr;

ThreadPool::ThreadPool(int threads, uint32_t shuffle_seed)
    : size_(checked_thread_count(threads)), shuffle_seed_(shuffle_seed) {}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    announce();
  }
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::for_each(size_t count, const Task& task) {
  if (count <= 1) {
    if (count == 1) task(0, 0);
    return;
  }
  const PoolClock::time_point start = PoolClock::now();
  Loop loop{.task = task, .count = count, .parent = current_loop};
  if (shuffle_seed_ != 0) {
    loop.shuffled.resize(count);
    std::iota(loop.shuffled.begin(), loop.shuffled.end(), 0);
    std::shuffle(loop.shuffled.begin(), loop.shuffled.end(), std::minstd_rand(shuffle_seed_));
  }

  std::unique_lock lock(mutex_);
  start_threads(std::min<size_t>(size_, count) - 1);
  loops_.push_back(&loop);
  announce();
  work_on(lock, loop);
  // While waiting, help only with loops nested in this one: any other might need a lock that the caller holds.
  serve_until(lock, &loop, [&] { return loop.working == 0; });
  std::erase(loops_, &loop);
  lock.unlock();

  if (loop.parent == nullptr) parallel_ns_ += std::chrono::nanoseconds(PoolClock::now() - start).count();
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::for_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  for_each((count + grain - 1) / grain, [&](size_t i, int) { body(i * grain, std::min(count, (i + 1) * grain)); });
}

void ThreadPool::start_threads(size_t wanted) {
  try {
    while (threads_.size() < wanted) {
      threads_.emplace_back([this] {
        std::unique_lock lock(mutex_);
        serve_until(lock, nullptr, [this] { return stopping_; });
      });
    }
  } catch (const std::system_error&) {
    // A container may cap the number of threads. Those that did start do the work, to the same result.
    return;
  }
}

void ThreadPool::serve_until(std::unique_lock<std::mutex>& lock, const Loop* within,
                             const std::function<bool()>& done) {
  while (!done()) {
    const auto open = std::find_if(loops_.begin(), loops_.end(), [&](const Loop* loop) {
      return loop->next < loop->count && loop->joined < size_ && loop->is_within(within);
    });
    if (open != loops_.end()) {
      work_on(lock, **open);
      continue;
    }
    const uint64_t seen = announcements_;
    lock.unlock();
    const PoolClock::time_point give_up = PoolClock::now() + kSpinBeforeSleep;
    while (announcements_ == seen && PoolClock::now() < give_up) std::this_thread::yield();
    lock.lock();
    changed_.wait(lock, [&] { return announcements_ != seen; });
  }
}

void ThreadPool::work_on(std::unique_lock<std::mutex>& lock, Loop& loop) {
  const int worker = loop.joined++;
  ++loop.working;
  lock.unlock();
  const Loop* const outer = std::exchange(current_loop, &loop);
  for (size_t turn = loop.next++; turn < loop.count; turn = loop.next++) {
    const size_t index = loop.shuffled.empty() ? turn : loop.shuffled[turn];
    if (index > loop.failed_index) continue;
    try {
      loop.task(index, worker);
    } catch (...) {
      const std::lock_guard guard(mutex_);
      if (index < loop.failed_index) {
        loop.failed_index = index;
        loop.failure = std::current_exception();
      }
    }
  }
  current_loop = outer;
  lock.lock();
  if (--loop.working == 0) announce();
}

void ThreadPool::announce() {
  ++announcements_;
  changed_.notify_all();
}

std::shared_ptr<ThreadPool> make_thread_pool(int threads) { return std::make_shared<ThreadPool>(threads); }

}  // namespace tessera
