// What a renderer keeps from one frame to the next.
#pragma once

#include <memory>

#include "plan/plan.hpp"
#include "render/pass_runner.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

struct Renderer::State {
  /// Hands a plan's memory back for the next frame.
  struct ReturnPlan {
    State* owner;

    void operator()(Plan* plan) const;
  };
  using BorrowedPlan = std::unique_ptr<Plan, ReturnPlan>;

  explicit State(RendererOptions options);

  /// Plans in the memory of the last plan, unless that is still in use. Throws Error.
  BorrowedPlan plan(const Scene& scene, const Predicate& filter);

  PassRunner runner;
  std::unique_ptr<Plan> idle_plan;
};

}  // namespace tessera
