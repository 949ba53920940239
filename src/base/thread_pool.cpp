#include "base/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <numeric>
#include <random>
#include <system_error>
#include <utility>

#include "base/interruption.hpp"
#include "base/stopwatch.hpp"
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
  std::atomic<int> joined = 1;
  std::mutex failure_mutex;
  std::exception_ptr failure;

  bool is_within(const Loop* outer) const {
    for (const Loop* loop = this; loop != outer; loop = loop->parent) {
      if (loop == nullptr) return false;
    }
    return true;
  }
};

// Where other threads find a loop. Slots outlive their loops, so a thread can count itself in before it looks.
struct alignas(64) ThreadPool::Slot {
  static constexpr uint32_t kTaken = 1U << 31, kOpen = 1U << 30, kOwnerParked = 1U << 29, kVisitors = kOwnerParked - 1;

  std::atomic<uint32_t> state = 0;
  Loop* loop = nullptr;  // It lasts while there are visitors.

  bool enter() {
    for (uint32_t seen = state; (seen & kOpen) != 0;) {
      if (state.compare_exchange_weak(seen, seen + 1)) return true;
    }
    return false;
  }
};

struct ThreadPool::Sleeper {
  const Slot* awaited;  // Null for one of the pool's own threads that has no task.
  std::condition_variable signal;
  bool woken = false;
};

thread_local const ThreadPool::Loop* ThreadPool::current_loop = nullptr;

ThreadPool::ThreadPool(int threads, uint32_t shuffle_seed)
    : size_(checked_thread_count(threads)), shuffle_seed_(shuffle_seed), slots_(size_ == 1 ? 0 : 4 * size_ + 16) {}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  wake(kMaxThreads, [](const Sleeper&) { return true; });
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::for_each(size_t count, const Task& task) {
  if (current_loop == nullptr) Interruption::check();
  if (count <= 1) {
    if (count == 1) task(0, 0);
    return;
  }
  if (recorded_ != nullptr) return run_recorded(count, task);
  const PoolClock::time_point start = PoolClock::now();
  Loop loop{.task = task, .count = count, .parent = current_loop};
  if (shuffle_seed_ != 0) {
    loop.shuffled.resize(count);
    std::iota(loop.shuffled.begin(), loop.shuffled.end(), 0);
    std::shuffle(loop.shuffled.begin(), loop.shuffled.end(), std::minstd_rand(shuffle_seed_));
  }

  Slot* const slot = publish(loop);
  work_on(loop, 0);
  if (slot != nullptr) {
    slot->state &= ~Slot::kOpen;
    serve(slot);
    slot->state = 0;
  }
  if (loop.parent == nullptr) parallel_ns_ += std::chrono::nanoseconds(PoolClock::now() - start).count();
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::run_recorded(size_t count, const Task& task) {
  const Loop loop{.task = task, .count = count, .parent = current_loop};
  const std::unique_ptr<const Loop, void (*)(const Loop*)> leave(&loop,
                                                                 [](const Loop* own) { current_loop = own->parent; });
  current_loop = &loop;
  TaskTimes times(count);
  Stopwatch watch;
  for (size_t index = 0; index < count; ++index) {
    task(index, 0);
    times[index] = watch.lap_ms();
  }
  if (loop.parent == nullptr) recorded_->push_back(std::move(times));
}

void ThreadPool::for_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  for_each((count + grain - 1) / grain, [&](size_t i, int) { body(i * grain, std::min(count, (i + 1) * grain)); });
}

// Null if every slot is taken. There is then work enough for all, and the caller runs its loop alone.
ThreadPool::Slot* ThreadPool::publish(Loop& loop) {
  for (size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (uint32_t unused = 0; slot.state != 0 || !slot.state.compare_exchange_strong(unused, Slot::kTaken)) continue;
    for (size_t used = slots_used_; used <= index;) slots_used_.compare_exchange_weak(used, index + 1);
    slot.loop = &loop;
    slot.state |= Slot::kOpen;
    ++published_;
    return &slot;
  }
  return nullptr;
}

void ThreadPool::work_on(Loop& loop, int worker) {
  const Loop* const outer = std::exchange(current_loop, &loop);
  size_t turn = loop.next++;
  if (turn + 1 < loop.count) recruit(loop);
  for (; turn < loop.count; turn = loop.next++) {
    const size_t index = loop.shuffled.empty() ? turn : loop.shuffled[turn];
    if (index > loop.failed_index) continue;
    try {
      if (outer == nullptr) Interruption::check();
      loop.task(index, worker);
    } catch (...) {
      const std::lock_guard guard(loop.failure_mutex);
      if (index < loop.failed_index) {
        loop.failed_index = index;
        loop.failure = std::current_exception();
      }
    }
  }
  current_loop = outer;
}

// Works on the first loop that has tasks left, and returns whether there was one.
bool ThreadPool::help(const Loop* within) {
  for (size_t index = 0; index < slots_used_; ++index) {
    Slot& slot = slots_[index];
    if (!slot.enter()) continue;
    Loop& loop = *slot.loop;
    const int worker = loop.next < loop.count && loop.is_within(within) ? loop.joined++ : size_;
    if (worker < size_) work_on(loop, worker);
    if ((--slot.state & (Slot::kOwnerParked | Slot::kVisitors)) == Slot::kOwnerParked) {
      wake(1, [&](const Sleeper& sleeper) { return sleeper.awaited == &slot; });
    }
    if (worker < size_) return true;
  }
  return false;
}

bool ThreadPool::is_over(const Slot* awaited) const {
  return awaited != nullptr ? (awaited->state & Slot::kVisitors) == 0 : stopping_.load();
}

// Until the loop in `awaited` is done, or else the pool stops. A thread that waits for a loop helps only with those
// nested in it: any other might need a lock that the thread holds.
void ThreadPool::serve(Slot* awaited) {
  while (!is_over(awaited)) {
    const uint64_t seen = published_;
    if (help(awaited != nullptr ? awaited->loop : nullptr)) continue;
    const PoolClock::time_point give_up = PoolClock::now() + kSpinBeforeSleep;
    while (published_ == seen && !is_over(awaited)) {
      if (PoolClock::now() >= give_up) {
        park(awaited, seen);
        break;
      }
      std::this_thread::yield();
    }
  }
}

// It says that it sleeps before it looks a last time, and those who bring news look after they have, so none is lost.
void ThreadPool::park(Slot* awaited, uint64_t seen) {
  Sleeper self{awaited};
  std::unique_lock lock(parking_mutex_);
  parked_.push_back(&self);
  ++parked_count_;
  if (awaited != nullptr) awaited->state |= Slot::kOwnerParked;
  if (published_ == seen && !is_over(awaited)) {
    self.signal.wait(lock, [&] { return self.woken; });
  } else {
    parked_.pop_back();
    --parked_count_;
  }
  if (awaited != nullptr) awaited->state &= ~Slot::kOwnerParked;
}

int ThreadPool::wake(int most, const std::function<bool(const Sleeper&)>& is_wanted) {
  if (parked_count_ == 0) return 0;
  const std::lock_guard lock(parking_mutex_);
  int woken = 0;
  for (size_t i = parked_.size(); i-- > 0 && woken < most;) {
    if (!is_wanted(*parked_[i])) continue;
    parked_[i]->woken = true;
    parked_[i]->signal.notify_one();
    parked_.erase(parked_.begin() + static_cast<ptrdiff_t>(i));
    --parked_count_;
    ++woken;
  }
  return woken;
}

void ThreadPool::recruit(const Loop& loop) {
  const int useful = static_cast<int>(std::min<size_t>(size_, loop.count));
  int wanted = std::min(2, useful - loop.joined);
  if (wanted <= 0) return;
  wanted -= wake(wanted, [&](const Sleeper& sleeper) {
    return sleeper.awaited == nullptr || loop.is_within(sleeper.awaited->loop);
  });
  for (int started = started_; wanted > 0 && started < useful - 1;) {
    if (!started_.compare_exchange_weak(started, started + 1)) continue;
    start_thread();
    started = started_;
    --wanted;
  }
}

void ThreadPool::start_thread() {
  try {
    const std::lock_guard lock(parking_mutex_);
    threads_.emplace_back([this] { serve(nullptr); });
  } catch (const std::exception&) {
    // A container may cap the number of threads. Those that did start do the work, to the same result.
    return;
  }
}

std::shared_ptr<ThreadPool> make_thread_pool(int threads) { return std::make_shared<ThreadPool>(threads); }

}  // namespace tessera
