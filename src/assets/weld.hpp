#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "base/memory.hpp"

namespace tessera {

/// Numbers distinct positions in the order in which they first appear. Only exactly equal positions are the same.
class Welder {
 public:
  /// `expected` distinct positions fit without growing.
  explicit Welder(size_t expected);

  uint32_t add(const glm::dvec3& position);
  size_t size() const { return positions_.size(); }
  std::vector<glm::dvec3> take_positions() && { return std::move(positions_); }

 private:
  void make_room(size_t count);
  uint32_t& slot_of(const glm::dvec3& position);

  std::vector<glm::dvec3> positions_;
  Buffer<uint32_t> slots_;  // A hash table with open addressing: a position's number plus 1, or 0.
};

}  // namespace tessera
