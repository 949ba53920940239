// A report folder: index.html, junit.xml, results.json and the pictures of what didn't match.
#pragma once

#include <filesystem>
#include <string_view>

#include "golden/relative_paths.hpp"
#include "golden/results.hpp"

namespace tessera {

inline constexpr std::string_view kPageFile = "index.html", kJunitFile = "junit.xml";

class Report {
 public:
  /// Clears away an earlier report in `folder`, and nothing else. Throws Error if the folder can't take a report.
  Report(std::filesystem::path folder, const SuitePaths& paths);

  /// Writes the picture and lists it in `result`. Several threads may call it at once.
  void add_picture(SceneResult& result, ReportPicture picture, std::string_view png) const;

  void finish(SuiteResult result) const;

 private:
  void clear() const;

  std::filesystem::path folder_, golden_;
  RelativePaths relative_;
};

}  // namespace tessera
