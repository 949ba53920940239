#include "base/thread_pool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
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

}  // namespace tessera
