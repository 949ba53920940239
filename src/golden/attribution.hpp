// Telling which objects are behind the pixels that changed, from id pictures alone, as a golden of release 1.0 has
// them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "golden/difference.hpp"
#include "golden/id_chunk.hpp"

namespace tessera {

/// The last two can be told only from a scene record.
enum class ChangeKind { moved, appeared, gone, changed_colour, changed_shape, changed };

struct ObjectChange {
  std::optional<std::string> object;  ///< Absent for the background.
  ChangeKind kind = ChangeKind::moved;
  uint64_t pixels = 0;

  bool operator==(const ObjectChange&) const = default;
};

/// Objects that account for every different pixel, none of which could be left out, with the most pixels first.
/// The chunks and the verdicts are of one size. `soft_edges` says that an object may tint the pixels next to its own.
std::vector<ObjectChange> attribute_changes(const IdChunk& before, const IdChunk& after,
                                            std::span<const PixelVerdict> verdicts, bool soft_edges);

}  // namespace tessera
