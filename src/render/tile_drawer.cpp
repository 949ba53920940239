#include "render/tile_drawer.hpp"

#include "base/rect.hpp"

namespace tessera {
namespace {

/// The part of `area` on the near side of a side of some layer's scissor, or all of it if none cuts through it.
Rect before_first_cut(const Pass& pass, const Rect& area) {
  for (const Layer& layer : pass.layers) {
    if (layer.is_nested) break;
    const Rect common = layer.scissor ? intersection(*layer.scissor, area) : area;
    if (is_empty(common) || common == area) continue;
    if (common.height < area.height)
      return {area.x, area.y, area.width, common.y > area.y ? common.y - area.y : common.height};
    return {area.x, area.y, common.x > area.x ? common.x - area.x : common.width, area.height};
  }
  return area;
}

}  // namespace

void TileDrawer::draw(const PassJob& job, const Binner& binner, const TileTask& task, const Kernels& kernels,
                      int worker_index) {
  // The rasterizer works in whole blocks, so a layer is kept to its scissor by drawing each side of that by itself.
  if (const Rect &all = task.scissor, first = before_first_cut(job.pass, all); first != all) {
    const Rect rest = first.width < all.width ? Rect{all.x + first.width, all.y, all.width - first.width, all.height}
                                              : Rect{all.x, all.y + first.height, all.width, all.height - first.height};
    for (const Rect& part : {first, rest}) draw(job, binner, {task.job, task.tile, part, 0}, kernels, worker_index);
    return;
  }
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
