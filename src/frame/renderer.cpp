#include "tessera/renderer.hpp"

#include <utility>

#include "base/stopwatch.hpp"
#include "frame/renderer_state.hpp"

namespace tessera {

Renderer::State::State(RendererOptions options)
    : runner(options.threads ? std::move(options.threads) : make_thread_pool(), options.simd) {}

void Renderer::State::ReturnPlan::operator()(Plan* plan) const {
  plan->release();
  owner->idle_plan.reset(plan);
}

Renderer::State::BorrowedPlan Renderer::State::plan(const Scene& scene, const Predicate& filter) {
  if (!idle_plan) idle_plan = std::make_unique<Plan>();
  BorrowedPlan borrowed(idle_plan.release(), {this});
  borrowed->build(scene, filter, runner.threads());
  return borrowed;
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
  const State::BorrowedPlan plan = state_->plan(scene, filter);
  plan->draws(state_->runner.threads());
  const double plan_ms = watch.lap_ms();
  const DrawList& draws = plan->lit_draws(state_->runner);
  const double shadows_ms = watch.lap_ms();

  const Pass& pass = draws.pass();
  if (picture.width() != pass.width || picture.height() != pass.height) picture = Image(pass.width, pass.height);
  const PassStats drawn = state_->runner.draw_color(pass, picture);
  return {.plan_ms = plan_ms,
          .shadows_ms = shadows_ms,
          .geometry_ms = drawn.geometry_ms,
          .tiles_ms = drawn.tiles_ms,
          .triangles = draws.triangle_count(),
          .drew_something = drawn.drew_something};
}

}  // namespace tessera
