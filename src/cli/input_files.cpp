#include "cli/input_files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <optional>

#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera::cli {
namespace {

// Only a regular file has contents to lose. "-" stands for `stream`.
std::optional<std::pair<uint64_t, uint64_t>> file_identity(const std::filesystem::path& path, int stream) {
  struct stat status {};
  int result = path == "-" ? fstat(stream, &status) : stat(path.c_str(), &status);
  // "new/../input" comes to exist once the writer has made the missing folder.
  std::error_code ignored;
  if (result != 0 && path.native().find("..") != std::string::npos) {
    result = stat(std::filesystem::weakly_canonical(path, ignored).c_str(), &status);
  }
  if (result != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair{status.st_dev, status.st_ino};
}

}  // namespace

void InputFiles::add(const std::filesystem::path& input) {
  const auto identity = file_identity(input, STDIN_FILENO);
  const std::lock_guard lock(mutex_);
  if (identity) names_.emplace(*identity, input.string());
}

void InputFiles::refuse_as_output(const std::filesystem::path& output) const {
  const auto identity = file_identity(output, STDOUT_FILENO);
  const std::lock_guard lock(mutex_);
  const auto input = identity ? names_.find(*identity) : names_.end();
  if (input == names_.end()) return;
  throw Error({.file = output.string()},
              "this output would overwrite the input " + quoted(input->second) + "; choose another name");
}

}  // namespace tessera::cli
