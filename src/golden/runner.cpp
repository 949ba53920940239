#include "golden/runner.hpp"

#include <cassert>
#include <new>

#include "base/stopwatch.hpp"
#include "batch/memory_budget.hpp"
#include "batch/runner.hpp"

namespace tessera {
namespace {

using SceneDone = std::function<void(const SceneResult&)>;

class SceneJob : public BatchJob {
 public:
  SceneJob(const SuiteOptions& options, SceneResult& result, const SceneDone& done)
      : options_(options), result_(result), done_(done) {}

  size_t load() override {
    // The golden as a file and as pixels, each pixel's verdict, and its id or its place in the difference picture.
    constexpr size_t kComparingBytesPerPixel = 20;
    attempt([&] { scene_ = std::make_unique<Scene>(options_.load(result_.scene)); });
    return scene_ ? bytes_to_draw(*scene_, kPngBytesPerPixel + kComparingBytesPerPixel) : 0;
  }

  void draw(Lane& lane) override {
    const std::unique_ptr<Scene> scene = std::move(scene_);
    if (!scene) return;
    attempt([&] { check_picture(*scene, lane.renderer(), options_.check, result_); });
    if (result_.error) lane.clear();  // If memory ran out, the next scene needs it back.
  }

  void report() override { done_(result_); }

 private:
  // Adds the step's time to the result, and its failure.
  void attempt(const std::function<void()>& step) {
    Stopwatch watch;
    try {
      step();
    } catch (const Error& error) {
      result_.error = error.diagnostic();
    } catch (const std::bad_alloc&) {
      result_.error = Diagnostic{.message = "out of memory"};
    }
    if (result_.error && result_.error->place.file.empty()) result_.error->place.file = result_.scene.file.string();
    result_.seconds += watch.lap_ms() / 1000;
  }

  const SuiteOptions& options_;
  SceneResult& result_;
  const SceneDone& done_;
  std::unique_ptr<Scene> scene_;
};

}  // namespace

std::vector<SceneResult> run_scenes(std::span<const SuiteScene> scenes, const SuiteOptions& options,
                                    const SceneDone& done) {
  assert(options.load && options.check.on_nothing_drawn);
  std::vector<SceneResult> results(scenes.size());
  BatchRunner(options.renderer).run(scenes.size(), [&](size_t turn) {
    results[turn].scene = scenes[turn];
    return std::make_unique<SceneJob>(options, results[turn], done);
  });
  return results;
}

}  // namespace tessera
