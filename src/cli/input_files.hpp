// Keeping outputs from replacing inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace tessera::cli {

/// Files are told apart by device and inode, so no link or other spelling hides one. Any thread may use it.
class InputFiles {
 public:
  /// "-" is whatever file standard input was redirected from.
  void add(const std::filesystem::path& input);
  /// Throws Error if `output` is one of the inputs.
  void refuse_as_output(const std::filesystem::path& output) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<uint64_t, uint64_t>, std::string> names_;
};

}  // namespace tessera::cli
