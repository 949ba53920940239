// Results as JSON: what --json prints, and a report's results.json.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/json_value.hpp"
#include "golden/results.hpp"

namespace tessera {

inline constexpr std::string_view kResultsFile = "results.json";
inline constexpr std::string_view kPicturesFolder = "pictures";
inline constexpr int kResultsVersion = 1;

/// The path of a picture below the report folder.
std::string report_picture_path(const std::string& scene_name, ReportPicture picture);

JsonObject tolerances_json(const Tolerances& tolerances);
/// `match`, the measures and the sizes.
JsonObject difference_json(const Difference& difference);
JsonObject scene_result_json(const SceneResult& result);
JsonObject results_json(const SuiteResult& result);

/// Marks a folder as a report while its run is under way.
JsonObject unfinished_results_json();
/// Whether `file` starts as those two do.
bool is_results_file(const std::filesystem::path& file);

}  // namespace tessera
