#include "plan/plan.hpp"

#include <algorithm>
#include <string>

#include "assets/sky_light.hpp"
#include "model/rules.hpp"
#include "plan/framing.hpp"
#include "plan/lights.hpp"

namespace tessera {
namespace {

void check_settings(const Scene& scene) {
  const auto refuse = [](std::string pointer, const char* problem) {
    throw Error({.pointer = std::move(pointer)}, problem);
  };
  if (const char* problem = problem_with(scene.image)) refuse("/image", problem);
  if (const char* problem = problem_with(scene.camera)) refuse("/camera", problem);
  for (size_t i = 0; i < scene.screens.size(); ++i) {
    const std::optional<Camera>& camera = scene.screens[i].camera;
    if (const char* problem = camera ? problem_with(*camera) : nullptr)
      refuse("/screens/" + std::to_string(i) + "/camera", problem);
  }
  for (size_t i = 0; scene.lights && i < scene.lights->size(); ++i) {
    if (const char* problem = problem_with((*scene.lights)[i])) refuse("/lights/" + std::to_string(i), problem);
  }
  if (scene.skybox && !scene.skybox->image) refuse("/skybox", "it has no image");
}

}  // namespace

void Plan::build(const Scene& scene, const Predicate& filter, ThreadPool& threads) {
  drawn_marks_.reset();
  sky_queue_.reset();
  check_settings(scene);
  stage_.build(scene, filter, threads);
  settle_cameras(threads);

  const Candidate sky{.queue = "sky", .kind = Kind::sky};
  if (scene.skybox && stage_.outline().screens().front().shown && (!filter || filter(sky))) {
    sky_queue_ = stage_.queues().find(sky.queue);
    if (!sky_queue_) throw Error({.pointer = "/skybox"}, stage_.queues().complaint(sky.queue));
  }
}

void Plan::settle_cameras(ThreadPool& threads) {
  cameras_.clear();
  for (const OutlineScreen& screen : stage_.outline().screens()) {
    const Camera& own = *screen.camera;
    if (!cameras_.empty() && &own == &scene().camera) {
      cameras_.push_back(camera());
    } else {
      cameras_.push_back(frames_itself(own) ? framed(own, picture_size(), subject_of(stage_, own, threads)) : own);
    }
  }
}

const DrawList& Plan::draws(ThreadPool& threads, Marks marks) {
  marks |= kPictureMarks;
  if (drawn_marks_ == marks) return draws_;
  drawn_marks_.reset();

  const ImageSettings& image = scene().image;
  Pass& pass = draws_.pass();
  pass.width = image.width;
  pass.height = image.height;
  pass.samples = image.samples;
  pass.background = image.background;

  draws_.clear();
  const std::vector<OutlineScreen>& screens = stage_.outline().screens();
  for (size_t i = 0; i < screens.size(); ++i) {
    if (!screens[i].shown) continue;
    if (screens[i].object_parts.size() > 0 || (i == 0 && sky_queue_)) add_objects(i, marks, threads);
    if (screens[i].sprite_parts.size() > 0) draws_.add_layer(stage_, screens[i].sprite_parts, marks, View{}, threads);
  }
  draws_.finish(stage_, threads);
  drawn_marks_ = marks;
  return draws_;
}

const DrawList& Plan::lit_draws(PassRunner& runner) {
  draws(runner.threads());
  shadow_maps_.draw(stage_, draws_, runner);
  const std::optional<Skybox>& skybox = scene().skybox;
  const auto is_pbr = [](const Draw& draw) { return draw.material->type == MaterialType::pbr; };
  if (skybox && skybox->lighting && std::ranges::any_of(draws_.pass().draws, is_pbr)) {
    const SkyLight& light = light_of(*skybox->image, runner.threads());
    for (Layer& layer : draws_.pass().layers) layer.lighting.sky = &light;
  }
  return draws_;
}

void Plan::add_objects(size_t screen, Marks marks, ThreadPool& threads) {
  const View view = view_of(cameras_[screen], picture_size());
  Layer& layer = draws_.add_layer(stage_, stage_.outline().screens()[screen].object_parts, marks, view, threads);
  layer.lighting = lighting_for(scene(), view);
  if (screen == 0 && sky_queue_) layer.sky = sky_draw();
}

/// For the first layer, while it is the only one.
SkyDraw Plan::sky_draw() const {
  const std::vector<uint32_t>& parts = draws_.parts();
  const auto before_sky = [this](uint32_t index) { return stage_.key(index).queue < sky_queue_; };
  return {.image = scene().skybox->image.get(),
          .lens = lens_of({.fov = camera().fov, .intrinsics = camera().intrinsics}, picture_size()),
          .before_draw =
              static_cast<uint32_t>(std::partition_point(parts.begin(), parts.end(), before_sky) - parts.begin())};
}

}  // namespace tessera
