#include "golden/wording.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "golden/escapes.hpp"

namespace tessera {
namespace {

constexpr size_t kMaxChangesInLine = 12;

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

// The fewest digits that read back as `value`, so that no tolerance looks tighter than it is.
std::string exactly(double value) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr};
}

std::string rect_in_words(const Rect& rect) {
  return joined(
      {std::to_string(rect.x), std::to_string(rect.y), std::to_string(rect.width), std::to_string(rect.height)}, ",");
}

std::string size_in_words(glm::ivec2 size) { return std::to_string(size.x) + "x" + std::to_string(size.y); }

std::string share_in_words(uint64_t pixels, glm::ivec2 size) {
  const double percent = 100.0 * static_cast<double>(pixels) / size.x / size.y;
  return percent < 0.01 ? "under 0.01%" : decimal(percent, 2) + "%";
}

// A value that starts with a dash must be joined to its flag.
std::string flag_with(std::string_view flag, const std::string& value) {
  return " " + std::string(flag) + (value.starts_with('-') ? "=" : " ") + shell_word(value);
}

}  // namespace

std::string_view name_of(SceneStatus status) {
  return std::array{"broken", "failed", "missing", "updated", "created", "passed"}[static_cast<size_t>(status)];
}

std::string_view name_of(ChangeKind kind) {
  return std::array{"moved", "appeared", "gone", "changed colour"}[static_cast<size_t>(kind)];
}

std::string_view name_of(ReportPicture picture) {
  return std::array{"expected", "actual", "diff"}[static_cast<size_t>(picture)];
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string decimal(double value, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  return exactly(std::round(value * scale) / scale);
}

bool is_exact(const Tolerances& tolerances) {
  return tolerances.levels == 0 && tolerances.max_pixels.amount == 0 && tolerances.ignore.empty() &&
         !tolerances.min_ssim;
}

std::string in_words(const Tolerances& tolerances) {
  if (is_exact(tolerances)) return "exact";
  std::vector<std::string> parts;
  if (tolerances.levels != 0) parts.push_back("tolerance " + exactly(tolerances.levels));
  if (tolerances.min_ssim) {
    parts.push_back("min SSIM " + exactly(*tolerances.min_ssim));
  } else if (const PixelBudget& budget = tolerances.max_pixels; budget.amount != 0) {
    parts.push_back("max pixels " + exactly(budget.amount) + (budget.percent ? "%" : ""));
  }
  for (const Rect& rect : tolerances.ignore) parts.push_back("ignore " + rect_in_words(rect));
  return joined(parts, ", ");
}

std::string in_words(const Difference& difference) {
  const Comparison& comparison = difference.comparison;
  if (!comparison.same_size) {
    return "the size is " + size_in_words(difference.actual_size) + " and should be " +
           size_in_words(difference.expected_size);
  }
  if (comparison.max_difference == 0) return "no pixel differs";

  std::string text = "no pixel differs by more than the tolerance";
  if (const uint64_t pixels = comparison.different_pixels; comparison.bounds) {
    text = counted(pixels, "pixel") + (pixels == 1 ? " differs (" : " differ (") +
           share_in_words(pixels, difference.actual_size) + ") in " + rect_in_words(*comparison.bounds);
  }
  text += "; max difference " + decimal(comparison.max_difference, 3) + "; PSNR " + decimal(comparison.psnr, 2) + " dB";
  // Rounded down, since only equal pictures should read as 1.
  if (comparison.ssim) text += "; SSIM " + exactly(std::min(std::floor(*comparison.ssim * 1e6), 999999.0) / 1e6);
  return text;
}

std::string in_words(const ObjectChange& change) {
  return change.object.value_or("(background)") + ": " + std::string(name_of(change.kind)) + ", " +
         std::to_string(change.pixels) + " px";
}

std::string in_words(const FailedPick& pick) {
  const auto name = [](const std::optional<std::string>& object) { return object ? quoted(*object) : "nothing"; };
  return "pick at " + std::to_string(pick.expected.pixel.x) + "," + std::to_string(pick.expected.pixel.y) +
         ": expected " + name(pick.expected.object) + ", found " + name(pick.found);
}

std::string in_words(const SuiteResult& result) {
  std::vector<std::string> parts;
  for (const SceneStatus status : kSceneStatuses) {
    if (const size_t count = result.count(status))
      parts.push_back(std::to_string(count) + " " + std::string(name_of(status)));
  }
  return parts.empty() ? "no scenes were run" : joined(parts, ", ");
}

std::string picture_outcome(const SceneResult& result) {
  if (result.difference) return in_words(*result.difference);
  if (result.error) return "";
  return result.golden_written ? "its golden was written" : "it has no golden yet";
}

std::vector<std::string> findings_of(const SceneResult& result) {
  std::vector<std::string> lines, changes;
  for (const ObjectChange& change : result.changes) {
    if (changes.size() == kMaxChangesInLine) {
      changes.push_back("and " + std::to_string(result.changes.size() - kMaxChangesInLine) + " more");
      break;
    }
    changes.push_back(in_words(change));
  }
  if (!changes.empty()) lines.push_back(joined(changes, "; "));
  for (const FailedPick& pick : result.failed_picks) lines.push_back(in_words(pick));
  lines.insert(lines.end(), result.notes.begin(), result.notes.end());
  return lines;
}

std::string approve_command(const std::string& golden, const std::string& report, const SuiteScene* scene) {
  return "tessera test" + flag_with("--golden", golden) + flag_with("--approve", report) +
         (scene != nullptr ? flag_with("--filter", literal_glob(scene->path)) : "");
}

}  // namespace tessera
