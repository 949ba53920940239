#include "base/thread_pool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <latch>
#include <stdexcept>
#include <string>

namespace tessera {

TEST_CASE("nested loops run each task once, on a worker that no other task of the loop is using") {
  for (const int threads : {1, 2, 7}) {
    ThreadPool pool(threads, threads == 7 ? 5 : 0);
    std::vector<int> runs(size_t{40} * 50);
    std::vector<std::atomic<int>> users(threads);
    std::atomic<int> clashes = 0;
    pool.for_each(40, [&](size_t outer, int worker) {
      clashes += users.at(worker)++;
      pool.for_each(50, [&](size_t inner, int) { ++runs[outer * 50 + inner]; });
      --users.at(worker);
    });
    CHECK(clashes == 0);
    CHECK(std::count(runs.begin(), runs.end(), 1) == 40 * 50);
  }
}

TEST_CASE("of several failing tasks, the first by index is reported") {
  ThreadPool pool(4, 9);
  const auto fail_some = [](size_t index, int) {
    if (index % 10 == 3) throw std::runtime_error(std::to_string(index));
  };
  CHECK_THROWS_WITH(pool.for_each(200, fail_some), "3");
}

TEST_CASE("ranges cover the count exactly") {
  ThreadPool pool(3);
  std::atomic<size_t> total = 0;
  pool.for_ranges(1001, 64, [&](size_t begin, size_t end) { total += end - begin; });
  CHECK(total == 1001);
}

TEST_CASE("parked threads are woken for new loops, from any number of callers") {
  ThreadPool pool(4);
  // Each task waits for all of the others, so the loop ends only if every thread has come.
  for (int round = 0; round < 5; ++round) {
    std::latch all_here(4);
    pool.for_each(4, [&](size_t, int) { all_here.arrive_and_wait(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  std::atomic<int> total = 0;
  {
    std::vector<std::jthread> callers(40);  // More than the pool has places for loops.
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int round = 0; round < 20; ++round) {
          pool.for_each(3, [&](size_t, int) { pool.for_each(5, [&](size_t, int) { ++total; }); });
        }
      });
    }
  }
  CHECK(total == 40 * 20 * 15);
}

TEST_CASE("a recording pool times each task of the outermost loops") {
  ThreadPool pool(64);
  std::vector<ThreadPool::TaskTimes> loops;
  pool.record(&loops);
  int runs = 0;
  pool.for_each(3, [&](size_t index, int) {
    pool.for_each(2, [&](size_t, int) { ++runs; });
    if (index == 1) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  });
  CHECK(runs == 6);
  REQUIRE(loops.size() == 1);
  REQUIRE(loops[0].size() == 3);
  CHECK(loops[0][1] >= 2);
}

}  // namespace tessera
