// A scene's queues, in the order of their priorities.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessera/scene.hpp"

namespace tessera {

/// A queue's place in that order.
using QueueRank = uint16_t;

class QueueTable {
 public:
  /// Throws Error if two queues share a priority.
  explicit QueueTable(const Scene& scene);

  size_t size() const { return by_rank_.size(); }
  const std::string& name(QueueRank rank) const { return by_rank_[rank]->first; }
  Sort sort(QueueRank rank) const { return by_rank_[rank]->second.sort; }

  std::optional<QueueRank> find(std::string_view name) const;
  /// What to say when `find` fails.
  std::string complaint(std::string_view name) const;

 private:
  std::vector<const decltype(Scene::queues)::value_type*> by_rank_;
  std::vector<QueueRank> by_name_;
};

}  // namespace tessera
