// A report is read on other machines, so it holds none of this one's absolute paths.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "golden/suite.hpp"
#include "tessera/error.hpp"

namespace tessera {

/// Paths below the working folder are told from there. A folder that was given by an absolute path elsewhere is called
/// by its last name, and the paths around it are told from that.
class RelativePaths {
 public:
  explicit RelativePaths(const SuitePaths& paths);

  std::string of(const std::filesystem::path& path) const;
  /// Rewrites its place, and the paths in its message.
  Diagnostic of(Diagnostic diagnostic) const;

 private:
  void add_anchor(const std::filesystem::path& folder);
  std::string rewritten(std::string_view text) const;

  /// Absolute folders, each with what to call it. Both end with a separator, unless the second is empty.
  std::map<std::string, std::string> prefixes_;
};

}  // namespace tessera
