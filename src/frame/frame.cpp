#include "frame/frame.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "assets/sky_light.hpp"
#include "base/stopwatch.hpp"
#include "plan/behind_glass.hpp"
#include "post/downsample.hpp"

namespace tessera {
namespace {

// How many passes of a step run at once: two cubes' faces, unless their draws would take much memory.
constexpr size_t kMostPassesAtOnce = 12;
constexpr size_t kMostDrawsAtOnce = size_t{1} << 18;

void add_stats(const PassStats& more, PassStats& sum) {
  sum.geometry_ms += more.geometry_ms;
  sum.tiles_ms += more.tiles_ms;
  sum.drew_something |= more.drew_something;
}

/// The large picture is drawn and averaged in strips, which bounds its memory.
void add_supersampling(Frame& frame, PassRunner& runner, LinearImage& strip, Image& picture) {
  constexpr int kStripPixels = 1 << 22;
  Pass pass = frame.lit_pass();
  const int factor = pass.width / picture.width();
  const int rows = std::max(kStripPixels / (pass.width * factor * kTileSide), 1) * kTileSide;
  strip = LinearImage(pass.width, pass.height, std::min(rows * factor, pass.height));
  for (int top = 0; top < picture.height(); top += rows) {
    const Rect area{0, top, picture.width(), std::min(rows, picture.height() - top)};
    pass.scissor = {0, top * factor, pass.width, area.height * factor};
    frame.add({{pass, {.linear = &strip}}}, [&, factor, area, opaque = pass.background.has_value()] {
      downsample(strip, factor, area, opaque, runner, picture);
    });
  }
}

VisibilityTarget coverage_target(std::atomic<bool>& shows_something) {
  return {kEveryDraw, [&shows_something](const VisibleTile& tile, int /*worker*/) {
            tile.for_each_run([&](int /*x*/, int /*y*/, int /*count*/, int32_t handle) {
              if (handle != kNoHandle) shows_something.store(true, std::memory_order_relaxed);
            });
          }};
}

}  // namespace

Frame::Frame(const PicturePlan& plan, Kind kind)
    : plan_(plan), lit_pass_(pass_of(plan.prepared(), plan.list())), effects_(plan) {
  Stopwatch watch;
  camera_textures_.draw(plan, lit_pass_);
  add_shadow_maps();
  add_sky_light();
  effects_.occlude(lit_pass_);
  if (kind == Kind::decorated) effects_.decorate(lit_pass_);
  lighting_steps_ = steps_.size();
  lighting_ms_ = watch.lap_ms();
  add_backdrops();
}

void Frame::add_shadow_maps() {
  Renderer::State& renderer = plan_.renderer();
  ThreadPool& threads = renderer.runner.threads();
  shadows_ = plan_shadows(plan_.prepared(), plan_.list(), threads);
  renderer.shadow_images.resize(shadows_.size());
  Step& step = steps_.emplace_back();
  for (size_t i = 0; i < shadows_.size(); ++i) {
    ShadowView& shadow = shadows_[i];
    shadow.map.next = std::exchange(lit_pass_.layers[shadow.layer].lighting.lights[shadow.light].shadow, &shadow.map);
    shadow.map.z = &renderer.shadow_images[shadow.shares.value_or(i)];
    if (shadow.shares) continue;
    const int size = shadow.map.size;
    const int faces = shadow.map.face_count();
    ZImage& image = renderer.shadow_images[i];
    if (!image.has_size(size, size, faces)) image = ZImage(size, size, faces);
    for (int face = 0; face < faces; ++face) {
      const auto plan = [this, &shadow, &threads, face](std::vector<Draw>& room) {
        return shadow_pass(plan_.prepared(), shadow, face, threads, room);
      };
      const auto narrow = [&shadow](const Rect& tile) { return shadow.seen.may_include(tile) ? tile : Rect{}; };
      step.passes.push_back({plan, shadow.casters.size(), {.z = &image, .face = face, .narrow = narrow}});
    }
  }
}

void Frame::add_sky_light() {
  const DrawList& list = plan_.list();
  for (size_t layer = 0; layer < list.layers.size(); ++layer) {
    const Skybox* skybox = plan_.prepared().sectors().skybox(list.sources[layer].sector);
    const auto takes_it = [&](const Draw& draw) {
      return draw.material->type == MaterialType::pbr ||
             (draw.material->type == MaterialType::phong && skybox->lights_phong);
    };
    const std::span draws = lit_pass_.draws.subspan(list.draws_of(layer).begin, list.draws_of(layer).size());
    if (skybox == nullptr || !skybox->lighting || std::ranges::none_of(draws, takes_it)) continue;
    lit_pass_.layers[layer].lighting.sky = &light_of(*skybox->image, plan_.renderer().runner.threads());
  }
}

void Frame::add_backdrops() {
  for (const size_t layer : layers_with_glass(lit_pass_)) {
    BackdropImages& images =
        backdrops_.emplace_back(lit_pass_.width, lit_pass_.height, lit_pass_.background.has_value());
    lit_pass_.layers[layer].lighting.backdrop = &images.backdrop();
    if (needs_peeling(lit_pass_, layer)) {
      if (nearest_glass_.width() == 0) nearest_glass_ = ZImage(lit_pass_.width, lit_pass_.height);
      const auto glass = [this, layer](std::vector<Draw>& room) { return only_glass(lit_pass_, layer, room); };
      steps_.push_back({{{glass, lit_pass_.draws.size(), {.z = &nearest_glass_}}}});
    }
    const auto plan = [this, layer](std::vector<Draw>& room) {
      return behind_glass(lit_pass_, layer, nearest_glass_, room);
    };
    steps_.push_back({{{plan, lit_pass_.draws.size(), {.linear = &images.first()}}},
                      [this, &images] { images.blur(plan_.renderer().runner.threads()); }});
  }
}

void Frame::add(std::vector<PassJob> jobs, std::function<void()> finish) {
  Step& step = steps_.emplace_back();
  step.finish = std::move(finish);
  for (PassJob& job : jobs) {
    step.passes.push_back(
        {[pass = std::move(job.pass)](std::vector<Draw>& /*room*/) { return pass; }, 0, std::move(job.targets)});
  }
}

PassStats Frame::run(const Step& step) {
  Renderer::State& renderer = plan_.renderer();
  renderer.draw_rooms.resize(kMostPassesAtOnce);
  PassStats stats;
  for (auto next = step.passes.begin(); next != step.passes.end();) {
    std::vector<PassJob> jobs;
    for (size_t draws = 0; next != step.passes.end() && jobs.size() < kMostPassesAtOnce && draws < kMostDrawsAtOnce;
         ++next) {
      jobs.push_back({next->plan(renderer.draw_rooms[jobs.size()]), next->targets});
      draws += next->room_needed;
    }
    add_stats(renderer.runner.run(jobs), stats);
  }
  if (step.finish) step.finish();
  return stats;
}

FrameStats Frame::run() {
  Stopwatch watch;
  for (size_t i = 0; i < lighting_steps_; ++i) run(steps_[i]);
  const double shadows_ms = lighting_ms_ + watch.lap_ms();
  PassStats drawn;
  for (size_t i = lighting_steps_; i < steps_.size(); ++i) add_stats(run(steps_[i]), drawn);
  return {.shadows_ms = shadows_ms,
          .geometry_ms = drawn.geometry_ms,
          .tiles_ms = drawn.tiles_ms,
          .triangles = plan_.list().triangle_count,
          .drew_something = drawn.drew_something};
}

FrameStats draw_picture(const PicturePlan& plan, Image& picture, std::vector<VisibilityTarget> visibility) {
  const Scene& scene = plan.prepared().scene();
  const glm::ivec2 size = plan.prepared().picture_size();
  if (picture.width() != size.x || picture.height() != size.y) picture = Image(size.x, size.y);
  Frame frame(plan, Frame::Kind::decorated);
  if (!is_decorated(scene)) {
    frame.add({{frame.lit_pass(), {.color = &picture, .visibility = std::move(visibility)}}});
    return frame.run();
  }
  LinearImage strip;
  if (scene.image.supersample > 1) {
    add_supersampling(frame, plan.renderer().runner, strip, picture);
  } else {
    frame.add({{frame.lit_pass(), {.color = &picture}}});
  }
  std::atomic<bool> covers_photo = false;
  if (scene.image.photo) visibility.push_back(coverage_target(covers_photo));
  if (!visibility.empty()) frame.add({{pass_of(plan.prepared(), plan.list()), {.visibility = std::move(visibility)}}});
  FrameStats stats = frame.run();
  if (scene.image.photo) stats.drew_something = covers_photo;
  return stats;
}

}  // namespace tessera
