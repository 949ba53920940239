#include "plan/queue_table.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/text.hpp"
#include "model/limits.hpp"
#include "tessera/error.hpp"

namespace tessera {

QueueTable::QueueTable(const Scene& scene) {
  static_assert(kMaxQueues <= std::numeric_limits<QueueRank>::max());
  if (scene.queues.size() > kMaxQueues) throw Error("a scene has at most " + std::to_string(kMaxQueues) + " queues");
  for (const auto& queue : scene.queues) by_rank_.push_back(&queue);
  std::stable_sort(by_rank_.begin(), by_rank_.end(),
                   [](auto* a, auto* b) { return a->second.priority < b->second.priority; });
  for (size_t i = 1; i < by_rank_.size(); ++i) {
    if (by_rank_[i - 1]->second.priority != by_rank_[i]->second.priority) continue;
    throw Error("the queues " + quoted(by_rank_[i - 1]->first) + " and " + quoted(by_rank_[i]->first) +
                " share a priority; give each its own");
  }
  by_name_.resize(by_rank_.size());
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::sort(by_name_.begin(), by_name_.end(), [this](QueueRank a, QueueRank b) { return name(a) < name(b); });
}

std::optional<QueueRank> QueueTable::find(std::string_view name) const {
  const auto found =
      std::partition_point(by_name_.begin(), by_name_.end(), [&](QueueRank rank) { return this->name(rank) < name; });
  if (found == by_name_.end() || this->name(*found) != name) return std::nullopt;
  return *found;
}

std::string QueueTable::complaint(std::string_view name) const {
  std::vector<std::string_view> known;
  known.reserve(by_rank_.size());
  for (const auto* queue : by_rank_) known.emplace_back(queue->first);
  return "the scene has no queue " + quoted(name) + did_you_mean(name, known);
}

}  // namespace tessera
