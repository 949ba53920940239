#include "render/tile_drawer.hpp"

namespace tessera {

void TileDrawer::draw(const PassJob& job, const Binner& binner, const TileTask& task, const Kernels& kernels,
                      int worker_index) {
  const Targets& targets = job.targets;
  binner.find_bins(task.tile, bins_);
  const auto drawn = [&](int samples, DrawMask group, bool wants_color, TraceTarget* trace = nullptr) {
    std::unique_ptr<TileWorker>& worker = workers_[samples == 1 ? 0 : 1];
    if (!worker) worker = kernels.make_tile_worker(samples);
    worker->draw({job.pass, binner.viewports(), bins_, task.scissor, group, wants_color,
                  trace != nullptr ? &trace->fragments : nullptr});
    return worker.get();
  };
  TileWorker* at_centers = nullptr;
  if (targets.has_color()) {
    TileWorker* worker = drawn(job.pass.samples, kEveryDraw, true);
    if (targets.color != nullptr) worker->read_color(*targets.color);
    if (targets.linear != nullptr) worker->read_linear(*targets.linear);
    drew_something = drew_something || worker->has_color();
    if (job.pass.samples == 1) at_centers = worker;
  }
  const auto showing = [&](DrawMask group) {
    if (at_centers == nullptr || !at_centers->shows(group)) at_centers = drawn(1, group, false);
    return at_centers;
  };
  if (targets.z != nullptr) showing(kEveryDraw)->read_z(*targets.z, targets.face);
  for (const VisibilityTarget& target : targets.visibility)
    target.read(showing(target.group)->read_visible(), worker_index);
  if (targets.trace != nullptr) drawn(1, targets.trace->group, true, targets.trace);
}

}  // namespace tessera
