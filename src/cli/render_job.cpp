#include "cli/render_job.hpp"

#include <cassert>
#include <utility>

#include "batch/memory_budget.hpp"
#include "cli/console.hpp"

namespace tessera::cli {
namespace {

// All five buffers, and one of them as a PNG.
constexpr size_t kBufferBytesPerPixel = 28 + kPngBytesPerPixel;

}  // namespace

RenderJob::RenderJob(RenderRun& run, const Picture& picture, bool skipped)
    : run_(run),
      request_(run.batch.request()),
      result_{.picture = picture, .skipped = skipped},
      scene_(skipped ? nullptr : run.batch.scenes().open(picture.input)) {}

size_t RenderJob::load() {
  if (!scene_) return 0;
  const LoadedScene& loaded = scene_->get();
  result_.warnings = loaded.warnings;
  result_.error = loaded.error;
  if (loaded.error) return 0;
  return bytes_to_draw(loaded.scene, kPngBytesPerPixel + (request_.outputs.has_buffers() ? kBufferBytesPerPixel : 0));
}

void RenderJob::draw(Lane& lane) {
  const std::shared_ptr<LazyScene> scene = std::move(scene_);
  try {
    if (scene && !result_.error) check_and_draw(lane, scene->get().scene);
  } catch (const std::exception& exception) {
    result_.error = diagnose(exception);
    lane.clear();  // If memory ran out, the next picture needs it back.
  }
  if (result_.error && result_.error->place.file.empty()) result_.error->place.file = input_label(input());
}

void RenderJob::check_and_draw(Lane& lane, const Scene& loaded) {
  for (const auto& file : request_.outputs.files(result_.picture.fields)) {
    run_.context.input_files().refuse_as_output(file);
  }
  if (request_.all_cameras && loaded.cameras.empty()) {
    warn(
        {{.file = input_label(input())}, "--all-cameras: there are no \"cameras\", so the scene's own camera is used"});
  }
  const std::optional<Scene> moved = with_camera_moved(lane, loaded);
  draw_and_write(lane, moved ? *moved : loaded);
}

void RenderJob::draw_and_write(Lane& lane, const Scene& scene) {
  const NameFields& fields = result_.picture.fields;
  Buffers& buffers = lane.buffers();
  Inspector inspector(lane.renderer(), scene, request_.scene.filter());
  if (!inspector.render_into(buffers, request_.outputs.choice()).drew_something) warn(nothing_drawn(input()));
  request_.outputs.write_picture(fields, buffers.color, *run_.context.threads());
  request_.outputs.write_buffers(fields, buffers);
}

// The loaded scene is shared with other lanes, so a picture that needs another camera gets a copy.
std::optional<Scene> RenderJob::with_camera_moved(Lane& lane, const Scene& loaded) const {
  if (!request_.all_cameras && !request_.turntable) return std::nullopt;
  const Picture& picture = result_.picture;
  Scene scene = loaded;
  if (request_.all_cameras && !loaded.cameras.empty()) {
    scene.camera = loaded.cameras.at(std::string(picture.fields.camera));
  }
  if (request_.turntable) {
    assert(lane.number() < run_.turntables.size());
    auto& [turntable, viewpoint] = run_.turntables[lane.number()];
    if (!turntable || viewpoint != picture.viewpoint) {
      turntable.emplace(lane.renderer(), scene, request_.scene.filter(), *request_.turntable);
      viewpoint = picture.viewpoint;
    }
    scene.camera = turntable->camera(picture.fields.frame);
  }
  return scene;
}

void RenderJob::warn(const Diagnostic& warning) {
  run_.context.refuse_if_strict(warning);
  result_.warnings.push_back(warning);
}

}  // namespace tessera::cli
