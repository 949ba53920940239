#include "tessera/renderer.hpp"

#include <utility>

#include "base/stopwatch.hpp"
#include "frame/frame.hpp"

namespace tessera {

Renderer::State::State(RendererOptions options)
    : runner(options.threads ? std::move(options.threads) : make_thread_pool(), options.simd) {}

PicturePlan::PicturePlan(Renderer::State& renderer, const Scene& scene, const Predicate& filter)
    : renderer_(renderer),
      prepared_(scene, filter, renderer.runner.threads(), renderer.runner.kernels(), std::move(renderer.spare_scene)),
      list_(
          plan_draws(prepared_, screen_views(prepared_), renderer.runner.threads(), std::move(renderer.spare_draws))) {
  if (prepared_.has_camera_textures()) source_.emplace(Source{scene, filter});
}

PicturePlan::~PicturePlan() {
  renderer_.spare_scene = std::move(prepared_).recycle();
  renderer_.spare_draws = std::move(list_);
}

Renderer::Renderer(RendererOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Image Renderer::render(const Scene& scene, const Predicate& filter) {
  Image picture;
  render_into(picture, scene, filter);
  return picture;
}

FrameStats Renderer::render_into(Image& picture, const Scene& scene, const Predicate& filter) {
  Stopwatch watch;
  const PicturePlan plan(*state_, scene, filter);
  const double plan_ms = watch.lap_ms();
  FrameStats stats = draw_picture(plan, picture);
  stats.plan_ms = plan_ms;
  return stats;
}

}  // namespace tessera
