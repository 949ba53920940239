// Taking a report's pictures as goldens.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "golden/suite.hpp"

namespace tessera {

/// A picture that a report offers in place of a golden.
struct Offer {
  std::filesystem::path report;
  SuiteScene scene;                               ///< Only its path and shot are known; it need not exist.
  std::optional<std::string> golden_fingerprint;  ///< Of the golden that the run found, if any.
  std::string actual_fingerprint;
};

/// Throws Error unless the folder holds a finished report whose paths all stay below their root.
std::vector<Offer> read_offers(const std::filesystem::path& report);

/// Whether the scene is one of the inputs or lies below one, or there are no inputs.
bool is_among_inputs(const SuiteScene& scene, const SuitePaths& paths);

/// Returns false if the golden is that picture already. Throws Error, and leaves the golden alone, if it or the picture
/// has changed since the report, or if a link leads out of either folder.
bool approve(const Offer& offer, const std::filesystem::path& golden_folder);

}  // namespace tessera
