#include "cli/test_output.hpp"

#include "base/text.hpp"
#include "golden/report.hpp"
#include "golden/wording.hpp"

namespace tessera::cli {
namespace {

Style style_of(SceneStatus status) {
  if (is_failure(status)) return Style::red;
  return status == SceneStatus::passed ? Style::green : Style::yellow;
}

}  // namespace

void print_labelled(std::string_view label, Style style, std::string_view text) {
  print((label.empty() ? "" : styled(label, style)) + std::string(kLabelWidth - label.size(), ' ') + printable(text) +
        "\n");
}

void print_scene_result(const SceneResult& result, bool quiet) {
  const SceneStatus status = result.status();
  if (quiet && is_exact(result.tolerances) && !is_failure(status)) return;
  print_labelled(name_of(status), style_of(status), headline_of(result));
  for (const std::string& line : findings_of(result)) print_labelled("", Style::bold, line);
}

void print_suite_summary(const SuiteResult& result, const SuitePaths& paths, bool quiet) {
  for (const std::string& orphan : result.orphans) {
    print_labelled(
        result.pruned ? "pruned" : "orphan", Style::yellow,
        (paths.golden / orphan).string() + ": it has no scene" + (result.pruned ? "" : "; --prune removes it"));
  }
  if (quiet && result.passed()) return;
  print(styled(in_words(result), result.passed() ? Style::green : Style::red) + "\n");
  if (paths.report) print("report: " + printable((*paths.report / kPageFile).string()) + "\n");

  if (paths.report && result.can_be_approved()) {
    print("to accept the new pictures: " + approve_command(paths.golden.string(), paths.report->string()) + "\n");
  } else if (std::ranges::any_of(result.scenes, &SceneResult::has_picture_to_accept)) {
    print("to see the new pictures, run again with --report DIR; to accept them, with --update\n");
  }
}

}  // namespace tessera::cli
