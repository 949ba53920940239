// Telling which of a golden's objects and settings are which of today's.
//
// What has a name of its own goes by that. A generated name or a place in a list shifts when something before it is
// added or deleted, so the rest go by what they are like.
#pragma once

#include <cstdint>
#include <vector>

#include "golden/scene_record.hpp"

namespace tessera {

/// Places in the two records, counted from 1. A side that lacks the thing has 0.
struct Match {
  uint32_t before = 0, after = 0;
};

/// Each object of either record is in one match: first today's in their order, then those that are gone in theirs.
std::vector<Match> match_objects(const SceneRecord& before, const SceneRecord& after);
/// The same for the settings.
std::vector<Match> match_settings(const SceneRecord& before, const SceneRecord& after);

/// For each object, counted from 1, a checksum of its own pose and those of its ancestors.
std::vector<uint32_t> world_poses(const SceneRecord& record);

}  // namespace tessera
