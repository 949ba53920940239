#include "plan/queue_order.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "plan/view.hpp"

namespace tessera {
namespace {

constexpr size_t kSortGrain = 1024;

/// A counting sort, so it is stable and linear.
void group_by_queue(const PreparedScene& prepared, std::span<uint32_t> parts) {
  const std::vector<uint32_t> ungrouped(parts.begin(), parts.end());
  std::vector<size_t> starts(prepared.queues().size());
  for (const uint32_t index : ungrouped) ++starts[prepared.flags(index).queue];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
  for (const uint32_t index : ungrouped) parts[starts[prepared.flags(index).queue]++] = index;
}

struct RankedPart {
  double distance;
  uint32_t index;

  bool operator<(const RankedPart& other) const {
    return distance != other.distance ? distance < other.distance : index < other.index;
  }
};

/// The parts of an object that are sorted at each sample go through their queue together, as if they were one.
Box bounds_in_queue(const PreparedScene& prepared, uint32_t index) {
  const PreparedPart& part = prepared.part(index);
  Box bounds = part.part->bounds;
  if (part.sort_group == 0) return bounds;
  const IndexRange siblings = prepared.parts_of(part.id);
  for (uint32_t other = siblings.begin; other < siblings.end; ++other) {
    if (prepared.part(other).sort_group == part.sort_group) bounds.add(prepared.part(other).part->bounds);
  }
  return bounds;
}

/// A merge sort on all threads. No two parts rank alike, so the order doesn't depend on how the work is split.
void sort_by_distance(const PreparedScene& prepared, std::span<uint32_t> parts, Sort sort, const glm::dvec3& eye,
                      ThreadPool& threads) {
  const size_t count = parts.size();
  Buffer<RankedPart> ranked(count);
  threads.for_ranges(count, kSortGrain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const PreparedPart& part = prepared.part(parts[i]);
      if (part.sort_group != 0 && i > begin && prepared.part(parts[i - 1]).sort_group == part.sort_group) {
        ranked[i] = {ranked[i - 1].distance, parts[i]};
        continue;
      }
      const glm::dvec3 center = transform_point(around_eye(eye, prepared.pose(part.id, eye), *part.mesh),
                                                widened(bounds_in_queue(prepared, parts[i])).center());
      const double squared = glm::dot(center, center);
      ranked[i] = {sort == Sort::back_to_front ? -squared : squared, parts[i]};
    }
    std::sort(ranked.data() + begin, ranked.data() + end);
  });
  Buffer<RankedPart> merged(count > kSortGrain ? count : 0);
  for (size_t sorted = kSortGrain; sorted < count; sorted *= 2) {
    threads.for_ranges(count, 2 * sorted, [&](size_t begin, size_t end) {
      const RankedPart* from = ranked.data();
      const size_t middle = std::min(begin + sorted, end);
      std::merge(from + begin, from + middle, from + middle, from + end, merged.data() + begin);
    });
    std::swap(ranked, merged);
  }
  for (size_t i = 0; i < count; ++i) parts[i] = ranked[i].index;
}

}  // namespace

void append_in_queue_order(const PreparedScene& prepared, std::span<const IndexRange> runs, const glm::dvec3& eye,
                           ThreadPool& threads, std::vector<uint32_t>& order) {
  const size_t first = order.size();
  size_t end = first;
  QueueRank last_queue = 0;
  bool grouped = true;
  for (const IndexRange parts : runs) {
    order.resize(end + parts.size());
    for (uint32_t index = parts.begin; index < parts.end; ++index) {
      const PartFlags flags = prepared.flags(index);
      if (!flags.is_in(kEveryDraw)) continue;
      order[end++] = index;
      grouped = grouped && flags.queue >= last_queue;
      last_queue = flags.queue;
    }
  }
  order.resize(end);
  std::span<uint32_t> rest = std::span(order).subspan(first);
  if (!grouped) group_by_queue(prepared, rest);

  while (!rest.empty() && prepared.flags(rest[0]).is_in(kSpatialDraws)) {
    const QueueRank queue = prepared.flags(rest[0]).queue;
    const auto in_queue = [&](uint32_t index) { return prepared.flags(index).queue == queue; };
    const size_t count = std::ranges::partition_point(rest, in_queue) - rest.begin();
    const Sort sort = prepared.queues().sort(queue);
    if (sort == Sort::per_pixel) {
      std::ranges::stable_partition(rest.first(count),
                                    [&](uint32_t index) { return prepared.part(index).sort_group == 0; });
    } else if (sort != Sort::none) {
      sort_by_distance(prepared, rest.first(count), sort, eye, threads);
    }
    rest = rest.subspan(count);
  }
}

}  // namespace tessera
