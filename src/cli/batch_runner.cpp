#include "cli/batch_runner.hpp"

#include <algorithm>
#include <utility>

#include "base/thread_pool.hpp"
#include "cli/console.hpp"

namespace tessera::cli {
namespace {

// A larger picture keeps all threads busy by itself, and one on each thread would take too much memory.
constexpr int kMostPixelsSideBySide = 1024 * 1024;

}  // namespace

BatchRunner::BatchRunner(Batch& batch, Context& context, std::vector<bool> chosen)
    : batch_(batch),
      context_(context),
      chosen_(std::move(chosen)),
      lanes_(std::min<size_t>(context.threads()->size(), chosen_.size())) {}

size_t BatchRunner::run() {
  BatchReport report(batch_, context_, std::ranges::count(chosen_, true));
  while (next_turn_ < chosen_.size()) {
    paused_ = false;
    context_.threads()->for_each(lanes_.size(),
                                 [&](size_t lane, int /*worker*/) { draw_small_pictures(lanes_[lane], report); });
    std::ranges::sort(large_jobs_, {}, &Job::turn);
    for (const Job& job : std::exchange(large_jobs_, {})) report.add(job.turn, do_job(lanes_[0], job));
  }
  return report.finish();
}

// Until none is left or any lane comes to a large one. A lane that has stopped helps with the others' pictures.
void BatchRunner::draw_small_pictures(Lane& lane, BatchReport& report) {
  try {
    while (std::optional<Job> job = claim_job()) {
      const ImageSettings image = job->scene ? job->scene->get().scene.image : ImageSettings{};
      if (image.width * image.height > kMostPixelsSideBySide) return pause(std::move(job));
      report.add(job->turn, do_job(lane, *job));
    }
  } catch (...) {
    pause(std::nullopt);
    throw;
  }
}

std::optional<BatchRunner::Job> BatchRunner::claim_job() {
  const std::lock_guard lock(mutex_);
  if (paused_ || next_turn_ == chosen_.size()) return std::nullopt;
  const size_t turn = next_turn_++;
  const Shard& shard = batch_.request().shard;
  const Picture picture = batch_.picture(shard.index + turn * shard.count);
  return Job{turn, picture, chosen_[turn] ? batch_.scenes().open(picture.input) : nullptr};
}

void BatchRunner::pause(std::optional<Job> large_job) {
  const std::lock_guard lock(mutex_);
  paused_ = true;
  if (large_job) large_jobs_.push_back(std::move(*large_job));
}

PictureResult BatchRunner::do_job(Lane& lane, const Job& job) {
  if (!job.scene) return {.picture = job.picture, .skipped = true};
  const LoadedScene& loaded = job.scene->get();
  PictureResult result{.picture = job.picture, .warnings = loaded.warnings, .error = loaded.error};
  try {
    if (!loaded.error) draw(lane, loaded.scene, result);
  } catch (const std::exception& exception) {
    result.error = diagnose(exception);
    lane = {};  // If memory ran out, the next picture needs it back.
  }
  if (result.error && result.error->place.file.empty()) {
    result.error->place.file = input_label(batch_.inputs()[job.picture.input].file);
  }
  return result;
}

void BatchRunner::draw(Lane& lane, const Scene& loaded, PictureResult& result) {
  const BatchRequest& request = batch_.request();
  const Picture& picture = result.picture;
  const std::string& input = batch_.inputs()[picture.input].file;
  const auto warn = [&](const Diagnostic& warning) {
    context_.refuse_if_strict(warning);
    result.warnings.push_back(warning);
  };
  for (const auto& file : request.outputs.files(picture.fields)) context_.input_files().refuse_as_output(file);
  if (request.all_cameras && loaded.cameras.empty()) {
    warn({{.file = input_label(input)}, "--all-cameras: there are no \"cameras\", so the scene's own camera is used"});
  }

  Renderer& renderer = lane.renderer ? *lane.renderer : lane.renderer.emplace(context_.renderer_options());
  const std::optional<Scene> moved = with_camera_moved(lane, renderer, loaded, picture);
  const Scene& scene = moved ? *moved : loaded;
  const Predicate filter = request.scene.filter();
  if (!renderer.render_into(lane.image, scene, filter).drew_something) warn(nothing_drawn(input));
  request.outputs.write_picture(picture.fields, lane.image, *context_.threads());
  if (request.outputs.has_buffers()) {
    Inspector inspector(renderer, scene, filter);
    request.outputs.write_buffers(picture.fields, inspector);
  }
}

// The loaded scene is shared with other lanes, so a picture that needs another camera gets a copy.
std::optional<Scene> BatchRunner::with_camera_moved(Lane& lane, Renderer& renderer, const Scene& loaded,
                                                    const Picture& picture) const {
  const BatchRequest& request = batch_.request();
  if (!request.all_cameras && !request.turntable) return std::nullopt;
  Scene scene = loaded;
  if (request.all_cameras && !loaded.cameras.empty())
    scene.camera = loaded.cameras.at(std::string(picture.fields.camera));
  if (request.turntable) {
    if (!lane.turntable || lane.turntable_viewpoint != picture.viewpoint) {
      lane.turntable.emplace(renderer, scene, request.scene.filter(), *request.turntable);
      lane.turntable_viewpoint = picture.viewpoint;
    }
    scene.camera = lane.turntable->camera(picture.fields.frame);
  }
  return scene;
}

}  // namespace tessera::cli
