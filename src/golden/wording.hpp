// Results in words, the same for the terminal and the reports. Names are left as they are: each caller escapes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "golden/results.hpp"

namespace tessera {

std::string_view name_of(SceneStatus status);
std::string_view name_of(ChangeKind kind);
std::string_view name_of(ReportPicture picture);

/// "1 scene", "2 scenes".
std::string counted(uint64_t count, std::string_view noun);
/// With at most this many decimals, and no zeros at their end.
std::string decimal(double value, int decimals);

bool is_exact(const Tolerances& tolerances);
/// "tolerance 2, max pixels 0.5%, ignore 0,0,8,8", or "exact".
std::string in_words(const Tolerances& tolerances);
/// "12 pixels differ (0.3%) in 4,4,6,2; max difference 40; PSNR 41.2 dB".
std::string in_words(const Difference& difference);
/// "crate: moved, 412 px".
std::string in_words(const ObjectChange& change);
/// "pick at 4,5: expected "crate", found nothing".
std::string in_words(const FailedPick& pick);
/// "1 failed, 7 passed".
std::string in_words(const SuiteResult& result);

/// What became of the scene's picture. Empty if it never got as far as being compared.
std::string picture_outcome(const SceneResult& result);
/// The changed objects, the failed picks and the notes, a line each.
std::vector<std::string> findings_of(const SceneResult& result);

/// The command, for a POSIX shell, that approves a report's pictures, or only that of `scene`. It is all printable.
std::string approve_command(const std::string& golden, const std::string& report, const SuiteScene* scene = nullptr);

}  // namespace tessera
