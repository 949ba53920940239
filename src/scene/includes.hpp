// Following `include`, and sending each edit to the file that it concerns.
#pragma once

#include <span>
#include <vector>

#include "scene/sources.hpp"
#include "tessera/scene_file.hpp"

namespace tessera {

/// Files may include each other many times over, so a few small ones could stand for a vast scene.
inline constexpr size_t kMaxInclusions = 4096;
inline constexpr size_t kMaxRepeatedValues = size_t{1} << 22;

/// The top levels of the files that `scene` builds on and then its own, edited, in the order in which they merge.
std::vector<Json> gather_files(JsonDocument& scene, std::span<const SceneEdit> edits, SceneSources& sources);

}  // namespace tessera
