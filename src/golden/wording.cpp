#include "golden/wording.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <span>

#include "base/text.hpp"
#include "golden/escapes.hpp"
#include "scene/fact.hpp"

namespace tessera {
namespace {

constexpr size_t kMaxChangesInLine = 12, kMaxCauseLines = 12, kMaxItemsInCause = 4;

// The fewest digits that read back as `value`, so that no tolerance looks tighter than it is.
std::string exactly(double value) { return number_text(value, std::chars_format::fixed); }

std::string rect_in_words(const Rect& rect) {
  return joined(
      {std::to_string(rect.x), std::to_string(rect.y), std::to_string(rect.width), std::to_string(rect.height)}, ",");
}

/// `words(item)` for the first `most` of `items`, and how many more there are.
template <typename T, typename Words>
std::string listed(const std::vector<T>& items, size_t most, std::string_view separator, const Words& words) {
  std::vector<std::string> parts;
  for (const T& item : std::span(items).first(std::min(items.size(), most))) parts.push_back(words(item));
  if (items.size() > most) parts.push_back("and " + std::to_string(items.size() - most) + " more");
  return joined(parts, separator);
}

std::string key_in_words(const KeyChange& change) {
  const auto shown = [](const std::string& value) { return value.starts_with(kDigestMark) ? "given" : value; };
  if (shown(change.was) == shown(change.is)) return change.key + " has other contents";
  return (change.key.empty() ? "" : change.key + " ") + shown(change.was) + " -> " + shown(change.is);
}

std::string subject_of(const Cause& cause) {
  if (cause.kind == "object") return cause.name;
  if (cause.kind == "camera" && !cause.name.empty()) return "the camera of screen " + quoted(cause.name);
  if ((cause.kind == "sky" || cause.kind == "fog") && !cause.name.empty()) {
    return "the " + cause.kind + " of sector " + quoted(cause.name);
  }
  std::string subject = cause.name.empty() ? "the " + cause.kind : cause.kind + " " + quoted(cause.name);
  if (!cause.objects.empty()) subject += " of " + listed(cause.objects, kMaxItemsInCause, ", ", std::identity());
  return subject;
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
  return std::array{
      "moved", "appeared", "gone", "changed colour", "changed shape", "changed"}[static_cast<size_t>(kind)];
}

std::string_view name_of(ReportPicture picture) {
  return std::array{"expected", "actual", "diff"}[static_cast<size_t>(picture)];
}

std::string decimal(double value, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  return exactly(std::round(value * scale) / scale);
}

std::string size_in_words(const glm::ivec2& size) { return std::to_string(size.x) + "x" + std::to_string(size.y); }

std::string share_in_words(uint64_t pixels, const glm::ivec2& size) {
  const double percent = 100.0 * static_cast<double>(pixels) / size.x / size.y;
  return percent < 0.01 ? "under 0.01%" : decimal(percent, 2) + "%";
}

// Rounded down, since only equal pictures should read as 1.
std::string ssim_in_words(double ssim) { return exactly(std::min(std::floor(ssim * 1e6), 999999.0) / 1e6); }

bool is_exact(const Tolerances& tolerances) {
  return tolerances.levels == 0 && tolerances.max_pixels.amount == 0 && tolerances.ignore.empty() &&
         !tolerances.min_ssim && !tolerances.ignore_antialiasing;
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
  if (tolerances.ignore_antialiasing) parts.emplace_back("ignore antialiasing");
  return joined(parts, ", ");
}

std::string in_words(const Difference& difference) {
  const Comparison& comparison = difference.comparison;
  if (!comparison.same_size) {
    return "the size is " + size_in_words(difference.actual_size) + " and should be " +
           size_in_words(difference.expected_size);
  }
  const uint64_t excused = comparison.antialiased_pixels;
  const std::string aside = excused == 0 ? "" : "; antialiasing explains " + counted(excused, "pixel");
  if (comparison.max_difference == 0)
    return excused == 0 ? "no pixel differs" : aside.substr(2) + ", and no other differs";

  std::string text = "no pixel differs by more than the tolerance";
  if (const uint64_t pixels = comparison.different_pixels; comparison.bounds) {
    text = counted(pixels, "pixel") + (pixels == 1 ? " differs (" : " differ (") +
           share_in_words(pixels, difference.actual_size) + ") in " + rect_in_words(*comparison.bounds);
  }
  text += "; max difference " + decimal(comparison.max_difference, 3) + "; PSNR " + decimal(comparison.psnr, 2) + " dB";
  if (comparison.ssim) text += "; SSIM " + ssim_in_words(*comparison.ssim);
  return text + aside;
}

std::string in_words(const ObjectChange& change) {
  return change.object.value_or("(background)") + ": " + std::string(name_of(change.kind)) + ", " +
         std::to_string(change.pixels) + " px";
}

std::string in_words(const Cause& cause) {
  if (cause.change == ChangeKind::appeared) return subject_of(cause) + " appeared";
  if (cause.change == ChangeKind::gone) return subject_of(cause) + " is gone";
  return subject_of(cause) + " changed" + (cause.keys.empty() ? "" : ": ") +
         listed(cause.keys, kMaxItemsInCause, "; ", key_in_words);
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
  if (result.scene.is_image) {
    return result.lacks_actual ? "it is only in the expected folder" : "it is only in the actual folder";
  }
  return result.golden_written ? "its golden was written" : "it has no golden yet";
}

std::vector<std::string> diagnosis_lines(const SceneResult& result) {
  std::vector<std::string> lines;
  size_t unsaid = 0;
  // The objects share one line, which stands where the first of them would.
  std::string objects =
      listed(result.changes, kMaxChangesInLine, "; ", [](const auto& each) { return in_words(each); });
  for (const Cause& cause : result.causes) {
    if (cause.kind == "object" && !objects.empty()) lines.push_back(std::exchange(objects, ""));
    if (cause.kind == "object" && cause.keys.empty()) continue;
    if (lines.size() < kMaxCauseLines) {
      lines.push_back(in_words(cause));
    } else {
      ++unsaid;
    }
  }
  if (unsaid > 0) lines.push_back("and " + counted(unsaid, "more edit"));
  if (!objects.empty()) lines.push_back(objects);
  if (!result.effects.empty()) {
    lines.push_back("it shows on " + listed(result.effects, kMaxItemsInCause, ", ", [](const Effect& effect) {
                      return effect.object + " (" + std::to_string(effect.pixels) + " px)";
                    }));
  }
  return lines;
}

std::vector<std::string> remarks_on(const SceneResult& result) {
  std::vector<std::string> lines = result.notes;
  if (std::ranges::count(result.causes, "camera", &Cause::kind) > 0) std::erase(lines, kCameraNote);
  // Any other status says so itself.
  if (result.golden_written && result.difference && is_failure(result.status())) {
    lines.push_back("the picture was updated all the same: " + result.scene.golden() + " was written");
  }
  return lines;
}

std::vector<std::string> findings_of(const SceneResult& result) {
  std::vector<std::string> lines = diagnosis_lines(result);
  for (const FailedPick& pick : result.failed_picks) lines.push_back(in_words(pick));
  for (std::string& remark : remarks_on(result)) lines.push_back(std::move(remark));
  return lines;
}

std::string headline_of(const SceneResult& result) {
  const Comparison* comparison = result.difference ? &result.difference->comparison : nullptr;
  const bool is_identical = comparison != nullptr && comparison->match && comparison->max_difference == 0 &&
                            comparison->antialiased_pixels == 0;
  const std::string outcome = is_identical ? "" : picture_outcome(result);
  return result.scene.name() + (outcome.empty() ? "" : ": " + outcome) +
         (is_exact(result.tolerances) ? "" : " [" + in_words(result.tolerances) + "]");
}

std::string filter_flag(const SuiteScene& scene) {
  return flag_with("--filter", literal_glob(scene.shot.empty() ? scene.path : scene.name()));
}

std::string approve_command(const std::string& golden, const std::string& report) {
  return "tessera test" + flag_with("--golden", golden) + flag_with("--approve", report);
}

}  // namespace tessera
