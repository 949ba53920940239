// What a run of golden tests found.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "golden/causes.hpp"
#include "golden/regions.hpp"
#include "golden/suite.hpp"
#include "tessera/error.hpp"

namespace tessera {

/// Worst first.
enum class SceneStatus { broken, failed, missing, updated, created, passed };

inline constexpr std::array kSceneStatuses = {SceneStatus::broken,  SceneStatus::failed,  SceneStatus::missing,
                                              SceneStatus::updated, SceneStatus::created, SceneStatus::passed};

constexpr bool is_failure(SceneStatus status) { return status <= SceneStatus::missing; }

/// The pictures that a report may hold of a scene.
enum class ReportPicture { expected, actual, diff };

struct FailedPick {
  ExpectedPick expected;
  std::optional<std::string> found;
};

struct SceneResult {
  SuiteScene scene;
  Tolerances tolerances;
  std::optional<Diagnostic> error;
  std::optional<Difference> difference;  ///< Absent if there was no golden to compare with.
  std::vector<DifferenceRegion> regions;
  std::vector<Cause> causes;
  std::vector<ObjectChange> changes;
  std::vector<Effect> effects;
  std::vector<FailedPick> failed_picks;
  std::vector<std::string> notes;  ///< What else helps to understand a failure.
  bool golden_written = false;
  bool lacks_actual = false;                    ///< For `compare`: only the expected folder has the image.
  glm::ivec2 actual_size{0}, expected_size{0};  ///< Zero where there is no such picture.

  std::optional<std::string> golden_fingerprint;  ///< Of the file that was found, if any.
  std::optional<std::string> actual_fingerprint;  ///< Present if the report has a picture to approve.
  std::vector<ReportPicture> pictures;
  double seconds = 0;

  SceneStatus status() const {
    if (error) return SceneStatus::broken;
    if (!failed_picks.empty()) return SceneStatus::failed;
    if (golden_written) return golden_fingerprint ? SceneStatus::updated : SceneStatus::created;
    if (!difference) return SceneStatus::missing;
    return difference->comparison.match ? SceneStatus::passed : SceneStatus::failed;
  }
  bool has_picture_to_accept() const {
    return !error && !golden_written && !(difference && difference->comparison.match);
  }
};

struct SuiteResult {
  std::vector<SceneResult> scenes;
  std::vector<std::string> orphans;
  bool pruned = false;        ///< Whether the orphans were removed.
  bool is_of_images = false;  ///< It is of `compare`.

  size_t count(SceneStatus status) const { return std::ranges::count(scenes, status, &SceneResult::status); }
  bool passed() const { return std::ranges::none_of(scenes, is_failure, &SceneResult::status); }
  bool can_be_approved() const {
    return std::ranges::any_of(scenes, [](const SceneResult& scene) { return scene.actual_fingerprint.has_value(); });
  }
};

}  // namespace tessera
