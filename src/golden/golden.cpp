#include "tessera/golden.hpp"

#include <cstdlib>
#include <ostream>

#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "golden/picture_check.hpp"
#include "golden/results_file.hpp"
#include "golden/wording.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

bool environment_asks_to_update() {
  const char* value = std::getenv("TESSERA_UPDATE");
  return value != nullptr && std::string_view(value) == "1";
}

std::string message_for(const SceneResult& result, const SuitePaths& paths) {
  std::string message(name_of(result.status()));
  message.resize(kLabelWidth, ' ');
  message += printable(headline_of(result));
  for (const std::string& line : findings_of(result)) message += "\n" + std::string(kLabelWidth, ' ') + printable(line);
  if (result.error) message += "\n" + describe(*result.error, "error");
  if (!is_failure(result.status())) return message;

  if (paths.report) message += "\nreport: " + printable((*paths.report / kPageFile).string());
  if (result.actual_fingerprint) {
    message += "\nto accept the new picture: " + approve_command(paths.golden.string(), paths.report->string());
  } else if (result.has_picture_to_accept()) {
    message += "\nto accept the new picture, run again with TESSERA_UPDATE=1";
  }
  return message;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const GoldenResult& result) { return stream << result.message; }

GoldenResult check_golden(Renderer& renderer, const Scene& scene, const fs::path& golden,
                          const GoldenOptions& options) {
  if (golden.extension() != ".png" || golden.stem() == "." || golden.stem() == "..") {
    throw Error({golden.string()}, "a golden's name must be of the form NAME.png");
  }
  SuitePaths paths{.golden = golden.has_parent_path() ? golden.parent_path() : "."};
  if (options.reports) paths.report = *options.reports / golden.stem();
  CheckOptions check{.golden = paths.golden, .tolerances = options.tolerances, .filter = options.filter};
  check.on_nothing_drawn = [](const auto&...) {
    throw Error("nothing was drawn; check the camera, the culling, the opacity and the filter");
  };
  if (options.update.value_or(environment_asks_to_update())) {
    check.update = [](const fs::path& file, std::string_view bytes) { write_file(file, bytes); };
  }
  std::optional<Report> report;
  if (paths.report) check.report = &report.emplace(*paths.report, paths);

  Stopwatch watch;
  SceneResult result{.scene = {.path = golden.filename().string()}};
  CheckedPictures pictures;
  check_picture(scene, renderer, check, result, &pictures);
  result.seconds = watch.lap_ms() / 1000;
  if (report) report->finish({.scenes = {result}});

  return {.passed = !is_failure(result.status()),
          .golden_written = result.golden_written,
          .comparison = result.difference ? std::optional(result.difference->comparison) : std::nullopt,
          .actual = std::move(pictures.actual),
          .diff = std::move(pictures.diff),
          .message = message_for(result, paths),
          .json = scene_result_json(result).text()};
}

}  // namespace tessera
