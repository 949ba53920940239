#pragma once

#include <filesystem>
#include <string>

#include "golden/results.hpp"

namespace tessera {

struct PageOptions {
  std::filesystem::path folder;            ///< The report's, which already holds the pictures.
  std::string golden_shown, report_shown;  ///< What the commands on the page call the two folders.
  /// Browsers choke on larger pages. Pictures past this many bytes are linked to, not embedded.
  size_t embedded_bytes = size_t{96} << 20;
};

/// A report's index.html. Where scripts are blocked, it lacks only its controls.
std::string report_page(const SuiteResult& result, const PageOptions& options);

}  // namespace tessera
