#include "golden/report.hpp"

#include "base/files.hpp"
#include "base/folders.hpp"
#include "golden/junit.hpp"
#include "golden/report_page.hpp"
#include "golden/results_file.hpp"
#include "golden/wording.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

bool is_named_as_report_picture(const std::string& name) {
  return std::ranges::any_of(
      std::array{ReportPicture::expected, ReportPicture::actual, ReportPicture::diff},
      [&](ReportPicture kind) { return name.ends_with("." + std::string(name_of(kind)) + ".png"); });
}

}  // namespace

Report::Report(fs::path folder, const SuitePaths& paths)
    : folder_(std::move(folder)), golden_(paths.golden), relative_(paths) {
  if (resolved(folder_) == resolved(golden_) || would_be_inside(golden_, folder_ / kPicturesFolder)) {
    throw Error({folder_.string()},
                "the report's pictures would be mixed with the goldens; give --report a folder of its own");
  }
  const fs::path results = folder_ / kResultsFile;
  const bool is_reused = is_results_file(results);
  std::error_code ignored;
  if (!is_reused && exists(results, ignored)) {
    throw Error({results.string()},
                "it is not part of a report, and would be replaced; give --report a folder of its own");
  }
  write_file(results, unfinished_results_json().text() + "\n");
  if (is_reused) clear();
}

void Report::clear() const {
  remove_below(folder_, kPageFile);
  remove_below(folder_, kJunitFile);
  const fs::path pictures = folder_ / kPicturesFolder;
  std::error_code ignored;
  if (!is_directory(symlink_status(pictures, ignored))) return;
  for (const std::string& name : files_below(pictures, [&](const auto& entry) { return entry.is_symlink(ignored); })) {
    if (is_named_as_report_picture(name)) remove_below(folder_, fs::path(kPicturesFolder) / name);
  }
}

void Report::add_picture(SceneResult& result, ReportPicture picture, std::string_view png) const {
  write_file(folder_ / report_picture_path(result.scene.name(), picture), png);
  result.pictures.insert(std::ranges::upper_bound(result.pictures, picture), picture);
}

void Report::finish(SuiteResult result) const {
  for (SceneResult& scene : result.scenes) {
    if (scene.error) scene.error = relative_.of(*scene.error);
  }
  write_file(folder_ / kPageFile, report_page(result, {folder_, relative_.of(golden_), relative_.of(folder_)}));
  write_file(folder_ / kJunitFile, junit_xml(result));
  write_file(folder_ / kResultsFile, results_json(result).text() + "\n");
}

}  // namespace tessera
