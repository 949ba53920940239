// Results in words, the same for the terminal and the reports. Names are left as they are: each caller escapes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "golden/results.hpp"

namespace tessera {

/// The room for a word such as "failed" at the start of a line.
inline constexpr size_t kLabelWidth = 10;
inline constexpr std::string_view kCameraNote = "the camera changed";

std::string_view name_of(SceneStatus status);
std::string_view name_of(ChangeKind kind);
std::string_view name_of(ReportPicture picture);

/// With at most this many decimals, and no zeros at their end.
std::string decimal(double value, int decimals);
std::string size_in_words(const glm::ivec2& size);
/// What share of a picture so many pixels are.
std::string share_in_words(uint64_t pixels, const glm::ivec2& size);
std::string ssim_in_words(double ssim);

bool is_exact(const Tolerances& tolerances);
/// "tolerance 2, max pixels 0.5%, ignore 0,0,8,8", or "exact".
std::string in_words(const Tolerances& tolerances);
/// "12 pixels differ (0.3%) in 4,4,6,2; max difference 40; PSNR 41.2 dB".
std::string in_words(const Difference& difference);
/// "crate: moved, 412 px".
std::string in_words(const ObjectChange& change);
/// "light "sun" changed: intensity 1 -> 0.5".
std::string in_words(const Cause& cause);
/// "pick at 4,5: expected "crate", found nothing".
std::string in_words(const FailedPick& pick);
/// "1 failed, 7 passed".
std::string in_words(const SuiteResult& result);

/// What became of the scene's picture. Empty if it never got as far as being compared.
std::string picture_outcome(const SceneResult& result);
/// The scene's name, that outcome unless it is a perfect match, and any tolerances.
std::string headline_of(const SceneResult& result);
/// The causes, and then their effects.
std::vector<std::string> diagnosis_lines(const SceneResult& result);
/// The notes that say something more, and whether a failing scene's golden was written.
std::vector<std::string> remarks_on(const SceneResult& result);
/// The diagnosis, the failed picks and the remarks.
std::vector<std::string> findings_of(const SceneResult& result);

/// The command, for a POSIX shell, that approves a report's pictures. It is all printable.
std::string approve_command(const std::string& golden, const std::string& report);
/// What narrows that command to a scene. Several may follow one another.
std::string filter_flag(const SuiteScene& scene);

}  // namespace tessera
