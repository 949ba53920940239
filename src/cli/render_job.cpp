#include "cli/render_job.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "batch/memory_budget.hpp"
#include "batch/sheet.hpp"
#include "cli/console.hpp"
#include "frame/sides.hpp"

namespace tessera::cli {
namespace {

// All six buffers, and one of them as a PNG.
constexpr size_t kBufferBytesPerPixel = 32 + kPngBytesPerPixel;

Scene resized(Scene scene, const glm::ivec2& size) {
  scene.image.width = size.x;
  scene.image.height = size.y;
  return scene;
}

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
  const size_t bytes_a_pixel = kPngBytesPerPixel + (request_.outputs.has_buffers() ? kBufferBytesPerPixel : 0);
  if (request_.sizes.empty()) return bytes_to_draw(loaded.scene, bytes_a_pixel);
  return bytes_to_draw(resized(loaded.scene, request_.sizes[result_.picture.size]), bytes_a_pixel);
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

void RenderJob::report() {
  if (run_.batch.delivery() != Delivery::files && !result_.skipped) {
    run_.gatherer.add(result_.picture, std::move(still_), result_.error);
  }
  run_.report.add(result_);
}

void RenderJob::check_and_draw(Lane& lane, const Scene& loaded) {
  for (const auto& file : run_.batch.files(result_.picture.number)) {
    run_.context.input_files().refuse_as_output(file);
  }
  if (request_.all_cameras && loaded.cameras.empty()) {
    warn(
        {{.file = input_label(input())}, "--all-cameras: there are no \"cameras\", so the scene's own camera is used"});
  }
  const std::optional<Scene> own = own_scene(lane, loaded);
  draw_and_write(lane, own ? *own : loaded);
}

void RenderJob::draw_and_write(Lane& lane, const Scene& scene) {
  const NameFields& fields = result_.picture.fields;
  if (request_.sheet) {
    const int width = scene.image.width;
    check_sheet_size(run_.batch.grid(), {width, scene.image.height + (request_.caption ? caption_height(width) : 0)});
  }
  Buffers& buffers = lane.buffers();
  Inspector inspector(lane.renderer(), scene, request_.scene.filter());
  const FrameStats stats = inspector.render_into(buffers, request_.outputs.choice());
  if (request_.outputs.has_picture() && !stats.drew_something) {
    warn(nothing_drawn(input(), scene, lane.renderer(), request_.scene.filter()));
  }
  if (request_.caption) {
    const std::string text = expand_name(*request_.caption, fields).string();
    deliver(with_caption(buffers.color, text, scene.image.background, lane.renderer()), scene);
  } else if (request_.outputs.has_picture()) {
    deliver(buffers.color, scene);
  }
  request_.outputs.write_buffers(fields, buffers);
}

void RenderJob::deliver(const Image& picture, const Scene& scene) {
  const std::filesystem::path file = request_.outputs.picture_file(result_.picture.fields);
  ThreadPool& threads = *run_.context.threads();
  if (const Delivery delivery = run_.batch.delivery(); delivery == Delivery::files) {
    request_.outputs.write_picture(file, picture, threads);
  } else if (delivery == Delivery::sheets) {
    still_ = {.cell = picture, .background = scene.image.background};
  } else {
    still_.encoded = request_.outputs.encode_picture(file, picture, delivery == Delivery::film, threads);
  }
}

// The loaded scene is shared with other lanes, so a picture that needs another size, camera or time gets a copy.
std::optional<Scene> RenderJob::own_scene(Lane& lane, const Scene& loaded) {
  if (!request_.has_cameras() && request_.sizes.empty() && !request_.has_frames()) return std::nullopt;
  const NameFields& fields = result_.picture.fields;
  Scene scene = request_.sizes.empty() ? loaded : resized(loaded, request_.sizes[result_.picture.size]);
  if (!request_.views.empty()) {
    std::vector<glm::dvec2> views(request_.views.size());
    std::ranges::transform(request_.views, views.begin(), &NamedView::view);
    scene.camera =
        camera_among_views(lane.renderer(), scene, request_.scene.filter(), views[result_.picture.camera], views);
  }
  if (request_.all_cameras && !loaded.cameras.empty()) scene.camera = loaded.cameras.at(std::string(fields.camera));
  if (request_.has_frames()) {
    const FramePlan plan = request_.frame_plan(loaded);
    if (plan.fps) result_.time = plan.time_of(loaded, fields.frame);
    sequence(lane, scene, plan).advance(scene, fields.frame, lane.renderer(), request_.scene.filter());
  }
  return scene;
}

const Sequence& RenderJob::sequence(Lane& lane, const Scene& scene, const FramePlan& plan) const {
  assert(lane.number() < run_.sequences.size());
  RenderRun::LaneSequence& kept = run_.sequences[lane.number()];
  if (kept.viewpoint != result_.picture.viewpoint) kept = {.viewpoint = result_.picture.viewpoint};
  try {
    if (!kept.sequence && !kept.error) kept.sequence.emplace(lane.renderer(), scene, request_.scene.filter(), plan);
  } catch (const Error& error) {
    kept.error = error.diagnostic();
  }
  if (kept.error) throw Error(kept.error->place, kept.error->message);
  return *kept.sequence;
}

void RenderJob::warn(const Diagnostic& warning) {
  run_.context.refuse_if_strict(warning);
  result_.warnings.push_back(warning);
}

}  // namespace tessera::cli
