#include "plan/draw_list.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

constexpr size_t kSortGrain = 1024;

/// Member by member: a whole temporary would be stored in small pieces and loaded in large ones, which stalls.
void write_draw(const StagedPart& staged, const Pose& pose, const View& view, Draw& draw) {
  const RasterState& raster = staged.raster;
  Geometry& geometry = draw.geometry;
  geometry.mesh = staged.mesh;
  geometry.part = staged.part;
  geometry.view_from_mesh = view_from_mesh(view, pose, *staged.mesh);
  geometry.cull = raster.cull.value_or(Cull::back);
  geometry.clockwise_front = (raster.front_face == FrontFace::cw) != mirrors(pose.world_from_object);
  geometry.fill = raster.fill;
  geometry.depth_clamp = raster.depth_clamp;
  geometry.line_width = raster.line_width;
  geometry.point_size = raster.point_size;
  geometry.depth_bias = raster.depth_bias;
  draw.material = staged.material;
  draw.depth = staged.depth;
  draw.blend = staged.blend;
  draw.alpha_cutoff = staged.alpha_cutoff;
}

}  // namespace

void DrawList::clear() {
  // The draws are left to be overwritten: constructing them anew would be serial work.
  pass_.layers.clear();
  views_.clear();
  parts_.clear();
}

Layer& DrawList::add_layer(const Stage& stage, IndexRange parts, Marks marks, const View& view, ThreadPool& threads) {
  const auto first = static_cast<uint32_t>(parts_.size());
  parts_.resize(first + parts.size());
  uint32_t end = first;
  QueueRank last_queue = 0;
  bool grouped = true;
  for (uint32_t index = parts.begin; index < parts.end; ++index) {
    const PartKey key = stage.key(index);
    if (!key.has(marks)) continue;
    parts_[end++] = index;
    grouped = grouped && key.queue >= last_queue;
    last_queue = key.queue;
  }
  parts_.resize(end);
  if (!grouped) group_by_queue(stage, first);

  for (uint32_t begin = first; begin < end && stage.key(parts_[begin]).has(kSpatialMark);) {
    const QueueRank queue = stage.key(parts_[begin]).queue;
    const auto in_queue = [&](uint32_t index) { return stage.key(index).queue == queue; };
    const auto next =
        static_cast<uint32_t>(std::partition_point(parts_.begin() + begin, parts_.end(), in_queue) - parts_.begin());
    const Sort sort = stage.queues().sort(queue);
    if (sort != Sort::none) sort_queue(stage, {begin, next}, sort, view.eye, threads);
    begin = next;
  }
  views_.push_back(view);
  return pass_.layers.emplace_back(Layer{.lens = view.lens, .end_draw = end});
}

/// A counting sort, so it is stable and linear.
void DrawList::group_by_queue(const Stage& stage, size_t first) {
  ungrouped_.assign(parts_.begin() + static_cast<ptrdiff_t>(first), parts_.end());
  std::vector<size_t> starts(stage.queues().size());
  for (const uint32_t index : ungrouped_) ++starts[stage.key(index).queue];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), first);
  for (const uint32_t index : ungrouped_) parts_[starts[stage.key(index).queue]++] = index;
}

/// A merge sort on all threads. No two keys are equal, so the order doesn't depend on how the work is split.
void DrawList::sort_queue(const Stage& stage, IndexRange draws, Sort sort, const glm::dvec3& eye, ThreadPool& threads) {
  const size_t count = draws.size();
  sort_keys_.resize(std::max(count, sort_keys_.size()));
  merged_keys_.resize(sort_keys_.size());
  threads.for_ranges(count, kSortGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const uint32_t index = parts_[draws.begin + i];
      const StagedPart& staged = stage.part(index);
      const glm::dvec3 center =
          transform_point(around_eye(eye, stage.pose(staged.id), *staged.mesh), widened(staged.part->bounds).center());
      const double squared = glm::dot(center, center);
      sort_keys_[i] = {sort == Sort::back_to_front ? -squared : squared, index};
    }
    std::sort(sort_keys_.data() + begin, sort_keys_.data() + end);
  });
  for (size_t sorted = kSortGrain; sorted < count; sorted *= 2) {
    threads.for_ranges(count, 2 * sorted, [&](size_t begin, size_t end) {
      const SortKey* keys = sort_keys_.data();
      const size_t middle = std::min(begin + sorted, end);
      std::merge(keys + begin, keys + middle, keys + middle, keys + end, merged_keys_.data() + begin);
    });
    std::swap(sort_keys_, merged_keys_);
  }
  for (size_t i = 0; i < count; ++i) parts_[draws.begin + i] = sort_keys_[i].part;
}

void DrawList::finish(const Stage& stage, ThreadPool& threads) {
  pass_.draws.resize(parts_.size());
  std::atomic<uint64_t> triangles = 0;
  threads.for_ranges(parts_.size(), kPlanGrain, [&](size_t begin, size_t end) {
    size_t layer = layer_of(static_cast<uint32_t>(begin));
    uint64_t counted = 0;
    for (size_t draw = begin; draw < end; ++draw) {
      while (draw >= pass_.layers[layer].end_draw) ++layer;
      const StagedPart& staged = stage.part(parts_[draw]);
      write_draw(staged, stage.pose(staged.id), views_[layer], pass_.draws[draw]);
      if (staged.part->topology == Topology::triangles) counted += staged.part->primitive_count;
    }
    triangles += counted;
  });
  triangle_count_ = triangles;
}

size_t DrawList::layer_of(uint32_t draw) const {
  const auto ends_before = [draw](const Layer& layer) { return layer.end_draw <= draw; };
  return std::partition_point(pass_.layers.begin(), pass_.layers.end(), ends_before) - pass_.layers.begin();
}

}  // namespace tessera
