// What differs between a golden's scene and today's, whether or not it shows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "golden/causes.hpp"
#include "golden/scene_record.hpp"

namespace tessera {

/// An object of either scene, and what was done to it.
struct ObjectEdit {
  const SceneRecord::Object* before = nullptr;  ///< Null if the golden lacks it.
  const SceneRecord::Object* after = nullptr;
  std::optional<ChangeKind> change;  ///< Absent if it was not edited itself.
  std::vector<KeyChange> keys;
  std::vector<uint32_t> materials;  ///< Into the edits' `materials`.
  /// The nearest ancestor whose edit took it along, as a place in the edits' `objects`, or 0.
  uint32_t carrier = 0;

  const std::string& name() const { return (after != nullptr ? after : before)->name; }
  bool has(ObjectTrait trait) const {
    return (before != nullptr && before->has(trait)) || (after != nullptr && after->has(trait));
  }
  /// Edited or taken along.
  bool is_affected() const { return change || carrier != 0; }
  /// In more than its colours.
  bool is_displaced() const { return carrier != 0 || (change && change != ChangeKind::changed_colour); }
};

struct SceneEdits {
  std::vector<Cause> settings, materials;
  /// The first is the background, and has neither side. A carrier comes before what it carries.
  std::vector<ObjectEdit> objects;
  /// For each record, the place in `objects` of each object that its id picture counts.
  std::vector<uint32_t> drawn_before, drawn_after;
  bool is_reordered = false;
};

/// The result refers to both records.
SceneEdits find_edits(const SceneRecord& before, const SceneRecord& after);

}  // namespace tessera
