// Keeping outputs from replacing inputs.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "base/os.hpp"

namespace tessera::cli {

/// Files are told apart by device and inode, so no link or other spelling hides one. Any thread may use it.
class InputFiles {
 public:
  /// "-" is whatever file standard input was redirected from.
  void add(const std::filesystem::path& input);
  /// Throws Error if `output` is one of the inputs.
  void refuse_as_output(const std::filesystem::path& output) const;
  /// Whether `output` has contents to lose. If not, it can be no input.
  static bool would_replace_something(const std::filesystem::path& output);

 private:
  mutable std::mutex mutex_;
  std::map<os::FileId, std::string> names_;
};

}  // namespace tessera::cli
