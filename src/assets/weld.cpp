#include "assets/weld.hpp"

#include <bit>

namespace tessera {

Welder::Welder(size_t expected) { make_room(expected); }

uint32_t Welder::add(const glm::dvec3& position) {
  if (2 * positions_.size() >= slots_.size()) make_room(2 * positions_.size());
  uint32_t& slot = slot_of(position);
  if (slot == 0) {
    positions_.push_back(position);
    slot = static_cast<uint32_t>(positions_.size());
  }
  return slot - 1;
}

void Welder::make_room(size_t count) {
  positions_.reserve(count);
  slots_ = Buffer<uint32_t>(std::bit_ceil(2 * count + 2));
  for (uint32_t i = 0; i < positions_.size(); ++i) slot_of(positions_[i]) = i + 1;
}

uint32_t& Welder::slot_of(const glm::dvec3& position) {
  uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    hash ^= std::bit_cast<uint64_t>(position[axis] + 0.0);  // The sum turns -0 into 0.
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
  }
  for (size_t at = hash >> 32;; ++at) {
    uint32_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == 0 || positions_[slot - 1] == position) return slot;
  }
}

}  // namespace tessera
