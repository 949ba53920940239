#include "cli/input_files.hpp"

#include <optional>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera::cli {
namespace {

// Only a regular file has contents to lose. "-" stands for `stream`.
std::optional<os::FileId> regular_file_id(const std::filesystem::path& path, os::Stream stream) {
  std::error_code ignored;
  std::optional<os::FileStatus> status = path == "-" ? os::file_status(stream) : os::file_status(path, ignored);
  // "new/../input" comes to exist once the writer has made the missing folder.
  if (!status && path.native().find("..") != std::string::npos) status = os::file_status(resolved(path), ignored);
  if (!status || status->type != std::filesystem::file_type::regular) return std::nullopt;
  return status->id;
}

}  // namespace

void InputFiles::add(const std::filesystem::path& input) {
  const auto identity = regular_file_id(input, os::Stream::in);
  const std::lock_guard lock(mutex_);
  if (identity) names_.emplace(*identity, input.string());
}

void InputFiles::refuse_as_output(const std::filesystem::path& output) const {
  const auto identity = regular_file_id(output, os::Stream::out);
  const std::lock_guard lock(mutex_);
  const auto input = identity ? names_.find(*identity) : names_.end();
  if (input == names_.end()) return;
  throw Error({.file = output.string()},
              "this output would overwrite the input " + quoted(input->second) + "; choose another name");
}

bool InputFiles::would_replace_something(const std::filesystem::path& output) {
  return regular_file_id(output, os::Stream::out).has_value();
}

}  // namespace tessera::cli
