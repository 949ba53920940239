#include "golden/picture_check.hpp"

#include "base/files.hpp"
#include "frame/renderer_state.hpp"
#include "golden/diagnosis.hpp"
#include "golden/diff_picture.hpp"
#include "golden/expected_picks.hpp"
#include "golden/golden_file.hpp"
#include "golden/recorder.hpp"
#include "golden/wording.hpp"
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
  if (own.ignore_antialiasing) tolerances.ignore_antialiasing = *own.ignore_antialiasing;
  return tolerances;
}

class PictureCheck {
 public:
  PictureCheck(const Scene& scene, Renderer& renderer, const CheckOptions& options, SceneResult& result)
      : options_(options),
        threads_(renderer.state().runner.threads()),
        scene_(scene),
        renderer_(renderer),
        result_(result),
        golden_file_(options.golden / result.scene.golden()) {}

  void run(CheckedPictures* pictures) {
    draw();
    if (pictures != nullptr) pictures->actual = actual_.narrow();
    result_.tolerances = tolerances_for(scene_.test, options_.tolerances);
    if (!scene_.test.picks.empty()) {
      Inspector inspector(renderer_, scene_, options_.filter);
      check_picks(scene_, inspector, result_);
    }

    const std::optional<ComparedPicture> expected = read_expected();
    if (!expected) return offer_actual();
    const MappedDifference difference = find_difference(actual_, *expected, result_.tolerances, Ssim::wanted, threads_);
    result_.difference = static_cast<const Difference&>(difference);
    result_.expected_size = expected->size();
    if (difference.comparison.match) {
      if (!result_.failed_picks.empty()) show(ReportPicture::actual, actual_.narrow());
      return;
    }
    const Image golden = expected->rounded();
    result_.regions = find_regions(difference);
    if (options_.report != nullptr || pictures != nullptr) {
      Image diff = draw_difference(golden, difference, result_.tolerances.ignore);
      show(ReportPicture::expected, golden);
      show(ReportPicture::diff, diff);
      if (pictures != nullptr) pictures->diff = std::move(diff);
    }
    explain(golden, difference);
    offer_actual();
  }

 private:
  void draw() {
    Image picture;
    if (!renderer_.render_into(picture, scene_, options_.filter).drew_something) {
      options_.on_nothing_drawn(result_.scene.file, scene_, renderer_);
    }
    actual_ = ComparedPicture(std::move(picture));
    result_.actual_size = actual_.size();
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
      result_.notes.emplace_back(is_lfs_pointer(golden_bytes_)
                                     ? "the golden is a Git LFS pointer; `git lfs pull` fetches the picture"
                                     : "the golden is not a readable image");
      return std::nullopt;
    }
  }

  void explain(const Image& expected, const MappedDifference& difference) {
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
    if (const std::optional<SceneRecord> recorded = find_scene_record(golden_bytes_, before)) {
      name_causes({before, *recorded}, difference);
    } else {
      result_.changes = attribute_changes(before, chunk(), difference.verdicts, scene_.image.samples > 1);
    }
    if (before.camera_checksum != chunk().camera_checksum) {
      const bool frames_scene = !scene_.camera.position && !scene_.camera.extrinsics;
      result_.notes.push_back(std::string(kCameraNote) +
                              (frames_scene ? ": it has no position, so it follows the objects" : ""));
    }
  }

  void name_causes(const RecordedPicture& before, const MappedDifference& difference) {
    const RecordedPicture after{chunk(), record()};
    const PicturePlan plan(renderer_.state(), scene_, options_.filter);
    const auto depths = [&] { return Inspector(renderer_, scene_, options_.filter).depth(); };
    const auto at_golden_time = [&] {
      return record_scene(renderer_, at_time_of(before.scene, scene_), options_.filter);
    };
    Diagnosis diagnosis =
        diagnose_change(before, after, difference.verdicts, {plan.prepared(), depths, at_golden_time});
    if (diagnosis.causes.empty()) result_.notes.emplace_back("no edit of the scene was found that explains it");
    result_.causes = std::move(diagnosis.causes);
    result_.changes = std::move(diagnosis.changes);
    result_.effects = std::move(diagnosis.effects);
  }

  // Makes the new golden, and puts it in place or in the report.
  void offer_actual() {
    if (!options_.update && options_.report == nullptr) return;
    const std::string bytes = encode_golden(actual_.narrow(), chunk(), record(), threads_);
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

  // These two cost a pass and a reading of all assets, which a scene that matches never needs.
  const IdChunk& chunk() {
    if (!chunk_) chunk_ = make_id_chunk(actual_.narrow(), renderer_, scene_, options_.filter);
    return *chunk_;
  }
  const SceneRecord& record() {
    if (!record_) record_ = record_scene(renderer_, scene_, options_.filter);
    return *record_;
  }

  const CheckOptions& options_;
  ThreadPool& threads_;
  const Scene& scene_;
  Renderer& renderer_;
  SceneResult& result_;
  std::filesystem::path golden_file_;
  ComparedPicture actual_;
  std::string golden_bytes_;
  std::optional<IdChunk> chunk_;
  std::optional<SceneRecord> record_;
};

}  // namespace

void check_picture(const Scene& scene, Renderer& renderer, const CheckOptions& options, SceneResult& result,
                   CheckedPictures* pictures) {
  PictureCheck(scene, renderer, options, result).run(pictures);
}

}  // namespace tessera
