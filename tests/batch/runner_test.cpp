#include "batch/runner.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <condition_variable>
#include <numeric>
#include <random>

#include "base/thread_pool.hpp"
#include "batch/memory_budget.hpp"
#include "support/error_text.hpp"

namespace tessera {
namespace {

constexpr size_t kBudget = 1200;
constexpr int kThreads = 4;

// Jobs that only claim to need memory, and note what the runner lets them do.
struct Rehearsal {
  std::vector<size_t> sizes;
  std::function<void(size_t turn)> while_drawing = [](size_t) { std::this_thread::yield(); };

  std::mutex mutex;
  std::condition_variable changed;
  size_t bytes = 0, drawing = 0, most_shared_bytes = 0, most_drawing = 0;
  std::vector<size_t> reported;

  struct Job : BatchJob {
    Job(Rehearsal& owner, size_t number) : all(owner), turn(number) {}

    size_t load() override { return all.sizes[turn]; }
    void draw(Lane& /*lane*/) override {
      std::unique_lock lock(all.mutex);
      all.bytes += all.sizes[turn];
      all.most_drawing = std::max(all.most_drawing, ++all.drawing);
      if (all.drawing > 1) all.most_shared_bytes = std::max(all.most_shared_bytes, all.bytes);
      all.changed.notify_all();
      lock.unlock();
      all.while_drawing(turn);
      lock.lock();
      all.bytes -= all.sizes[turn];
      --all.drawing;
    }
    void report() override { all.reported.push_back(turn); }

    Rehearsal& all;
    size_t turn;
  };

  void run() {
    BatchRunner({.threads = make_thread_pool(kThreads)}, kBudget).run(sizes.size(), [&](size_t turn) {
      return std::make_unique<Job>(*this, turn);
    });
  }

  void wait_for_company(size_t count) {
    std::unique_lock lock(mutex);
    changed.wait_for(lock, std::chrono::seconds(60), [&] { return most_drawing >= count; });
  }
};

TEST_CASE("jobs of any sizes keep to the budget and report in order") {
  std::mt19937 random(1);
  for (const size_t count : {0, 1, 3, 500}) {
    Rehearsal rehearsal;
    while (rehearsal.sizes.size() < count) {
      rehearsal.sizes.insert(rehearsal.sizes.end(), 1 + random() % 9, random() % 4 == 0 ? 0 : 5000 >> random() % 7);
    }
    rehearsal.sizes.resize(count);
    rehearsal.while_drawing = [](size_t turn) {
      std::this_thread::sleep_for(std::chrono::microseconds(turn % 5 * 50));
    };
    rehearsal.run();
    std::vector<size_t> in_order(count);
    std::iota(in_order.begin(), in_order.end(), 0);
    CHECK(rehearsal.reported == in_order);
    CHECK(rehearsal.most_shared_bytes <= kBudget);
  }
}

TEST_CASE("as many jobs as fit are drawn side by side") {
  for (const size_t fitting : {2, 3, 4}) {
    Rehearsal rehearsal{.sizes = std::vector<size_t>(20, kBudget / fitting)};
    rehearsal.while_drawing = [&](size_t) { rehearsal.wait_for_company(fitting); };
    rehearsal.run();
    CHECK(rehearsal.most_drawing == fitting);
  }
}

TEST_CASE("small jobs get all lanes back after large ones") {
  constexpr size_t kLarge = kThreads, kPatience = 10;
  Rehearsal rehearsal{.sizes = std::vector<size_t>(40, 1)};
  std::fill_n(rehearsal.sizes.begin(), kLarge, 2 * kBudget);
  rehearsal.while_drawing = [&](size_t turn) {
    if (turn >= kLarge + kPatience) rehearsal.wait_for_company(kThreads);
  };
  rehearsal.run();
  CHECK(rehearsal.most_drawing == kThreads);
  CHECK(rehearsal.most_shared_bytes == kThreads);
}

TEST_CASE("what a job throws ends the batch") {
  Rehearsal rehearsal{.sizes = std::vector<size_t>(100, 1)};
  rehearsal.while_drawing = [](size_t turn) {
    if (turn == 5) throw Error("no more");
  };
  CHECK_REFUSED(rehearsal.run(), "no more");
  CHECK(rehearsal.reported == std::vector<size_t>{0, 1, 2, 3, 4});
}

TEST_CASE("the estimate counts pixels, shadow maps and what is visible") {
  Scene scene{.image = {.width = 100, .height = 10}};
  CHECK(bytes_to_draw(scene, 12) == 12'000);
  scene.objects = {{.visible = false, .children = {{.mesh = make_shape(Shape::sphere)}}}};
  scene.lights = {Light{}, Light{.type = LightType::point, .shadows = Shadows{.size = 100}}};
  CHECK(bytes_to_draw(scene, 12) == 12'000 + 6 * 40'000);
  scene.objects[0].visible = true;
  CHECK(bytes_to_draw(scene, 12) > 12'000 + 6 * 40'000);
}

}  // namespace
}  // namespace tessera
