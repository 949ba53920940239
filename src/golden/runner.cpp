#include "golden/runner.hpp"

#include <cassert>
#include <new>

#include "base/stopwatch.hpp"
#include "batch/memory_budget.hpp"
#include "batch/runner.hpp"
#include "golden/diff_picture.hpp"
#include "golden/golden_file.hpp"
#include "image/png_writer.hpp"
#include "tessera/query.hpp"
#include "tessera/version.hpp"

namespace tessera {
namespace {

Tolerances tolerances_for(const TestSettings& own, Tolerances tolerances) {
  if (own.tolerance) tolerances.levels = *own.tolerance;
  if (own.max_pixels) tolerances.max_pixels = *own.max_pixels;
  if (own.tolerance || own.max_pixels) tolerances.min_ssim.reset();
  if (!own.ignore.empty()) tolerances.ignore = own.ignore;
  return tolerances;
}

bool pick_holds(const ExpectedPick& expected, const std::optional<Hit>& hit) {
  if (!hit || !expected.object) return !hit && !expected.object;
  return hit->object == *expected.object || std::ranges::count(hit->ancestors, *expected.object) > 0;
}

class SceneTest {
 public:
  SceneTest(const SuiteOptions& options, const Scene& scene, Renderer& renderer, SceneResult& result)
      : options_(options),
        threads_(*options.renderer.threads),
        scene_(scene),
        renderer_(renderer),
        result_(result),
        golden_file_(options.golden / golden_name(result.scene.name())) {}

  void run() {
    Image picture;
    if (!renderer_.render_into(picture, scene_, options_.filter).drew_something) {
      const Diagnostic fault = options_.nothing_drawn(result_.scene.file);
      throw Error(fault.place, fault.message);
    }
    actual_ = ComparedPicture(std::move(picture));
    result_.tolerances = tolerances_for(scene_.test, options_.tolerances);
    check_picks();

    const std::optional<ComparedPicture> expected = read_expected();
    if (!expected) return offer_actual();
    const MappedDifference difference = find_difference(actual_, *expected, result_.tolerances, Ssim::wanted, threads_);
    result_.difference = static_cast<const Difference&>(difference);
    if (!difference.comparison.match) {
      explain(expected->rounded(), difference);
      offer_actual();
    } else if (!result_.failed_picks.empty()) {
      show(ReportPicture::actual, actual_.narrow());
    }
  }

 private:
  void check_picks() {
    const std::vector<ExpectedPick>& picks = scene_.test.picks;
    if (picks.empty()) return;
    std::vector<glm::ivec2> pixels(picks.size());
    std::ranges::transform(picks, pixels.begin(), &ExpectedPick::pixel);
    const std::vector<std::optional<Hit>> hits = Inspector(renderer_, scene_, options_.filter).pick(pixels);
    for (size_t i = 0; i < picks.size(); ++i) {
      const std::optional<Hit>& hit = hits[i];
      if (!pick_holds(picks[i], hit))
        result_.failed_picks.push_back({picks[i], hit ? std::optional(hit->object) : std::nullopt});
    }
  }

  // A golden that is no image breaks the test, but a new one can still take its place.
  std::optional<ComparedPicture> read_expected() {
    std::optional<std::string> bytes = read_golden(golden_file_);
    if (!bytes) return std::nullopt;
    golden_bytes_ = std::move(*bytes);
    result_.golden_fingerprint = file_fingerprint(golden_bytes_);
    try {
      return ComparedPicture(decode_image(golden_bytes_, golden_file_));
    } catch (const Error& error) {
      if (!options_.update) result_.error = error.diagnostic();
      result_.notes.emplace_back(golden_bytes_.starts_with("version https://git-lfs")
                                     ? "the golden is a Git LFS pointer; `git lfs pull` fetches the picture"
                                     : "the golden is not a readable image");
      return std::nullopt;
    }
  }

  void explain(const Image& expected, const MappedDifference& difference) {
    if (options_.report != nullptr) {
      show(ReportPicture::expected, expected);
      show(ReportPicture::diff, draw_difference(expected, difference, result_.tolerances.ignore));
    }
    const std::optional<IdChunk> before = find_id_chunk(golden_bytes_);
    if (!before) {
      result_.notes.emplace_back("objects can't be named: the golden has no id picture");
    } else if (!chunk_describes(*before, expected)) {
      result_.notes.emplace_back("objects can't be named: the golden was edited after its id picture was made");
    } else {
      name_changes(*before, difference);
    }
  }

  void name_changes(const IdChunk& before, const MappedDifference& difference) {
    if (before.pixel_revision != chunk().pixel_revision) {
      result_.notes.push_back("the golden is of pixel revision " + std::to_string(before.pixel_revision) +
                              " and this program draws revision " + std::to_string(pixel_revision()) +
                              ", so the scene may not be the cause");
    }
    if (!difference.comparison.same_size) return;
    result_.changes = attribute_changes(before, chunk(), difference.verdicts, scene_.image.samples > 1);
    if (before.camera_checksum != chunk().camera_checksum) {
      const bool frames_scene = !scene_.camera.position && !scene_.camera.extrinsics;
      result_.notes.emplace_back(frames_scene ? "the camera changed: it has no position, so it follows the objects"
                                              : "the camera changed");
    }
  }

  // Makes the new golden, and puts it in place or in the report.
  void offer_actual() {
    if (!options_.update && options_.report == nullptr) return;
    const std::string bytes = encode_golden(actual_.narrow(), chunk(), threads_);
    if (options_.report != nullptr) options_.report->add_picture(result_, ReportPicture::actual, bytes);
    if (options_.update) {
      options_.update(golden_file_, bytes);
      result_.golden_written = true;
    } else {
      result_.actual_fingerprint = file_fingerprint(bytes);
    }
  }

  void show(ReportPicture kind, const Image& picture) {
    if (options_.report != nullptr) options_.report->add_picture(result_, kind, encode_png(picture, {&threads_}));
  }

  // It costs a pass of its own, which a scene that matches never needs.
  const IdChunk& chunk() {
    if (!chunk_) chunk_ = make_id_chunk(actual_.narrow(), renderer_, scene_, options_.filter);
    return *chunk_;
  }

  const SuiteOptions& options_;
  ThreadPool& threads_;
  const Scene& scene_;
  Renderer& renderer_;
  SceneResult& result_;
  std::filesystem::path golden_file_;
  ComparedPicture actual_;
  std::string golden_bytes_;
  std::optional<IdChunk> chunk_;
};

using SceneDone = std::function<void(const SceneResult&)>;

class SceneJob : public BatchJob {
 public:
  SceneJob(const SuiteOptions& options, SceneResult& result, const SceneDone& done)
      : options_(options), result_(result), done_(done) {}

  size_t load() override {
    // The golden as a file and as pixels, each pixel's verdict, and its id or its place in the difference picture.
    constexpr size_t kComparingBytesPerPixel = 20;
    attempt([&] { scene_ = std::make_unique<Scene>(options_.load(result_.scene.file)); });
    return scene_ ? bytes_to_draw(*scene_, kPngBytesPerPixel + kComparingBytesPerPixel) : 0;
  }

  void draw(Lane& lane) override {
    const std::unique_ptr<Scene> scene = std::move(scene_);
    if (!scene) return;
    attempt([&] { SceneTest(options_, *scene, lane.renderer(), result_).run(); });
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
  assert(options.load && options.nothing_drawn);
  std::vector<SceneResult> results(scenes.size());
  BatchRunner(options.renderer).run(scenes.size(), [&](size_t turn) {
    results[turn].scene = scenes[turn];
    return std::make_unique<SceneJob>(options, results[turn], done);
  });
  return results;
}

}  // namespace tessera
