#include "loaders/file_search.hpp"

#include "base/any_case.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/os.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

// How many of a foreign path's last parts may have come along with the model.
constexpr int kMaxKeptPathParts = 4;

// Never shortened: it is the end of a path that tells files apart.
std::string quoted_path(const std::filesystem::path& path) { return "\"" + printable(path.native()) + "\""; }

}  // namespace

FoundFile find_asset(const std::filesystem::path& path, const AssetRoot& root) {
  const bool is_valid = path.native().find('\0') == std::string::npos;
  const std::optional<std::filesystem::path> found = is_valid ? find_in_any_case(path) : std::nullopt;
  if (!found) return {.remark = "cannot find " + quoted_path(path) + ": no such file"};
  if (root && !is_inside(*found, *root)) {
    return {.remark = quoted_path(path) + " is outside the asset root " + quoted_path(root->empty() ? "." : *root) +
                      " and counts as missing; to allow it, give --asset-root a folder that holds it"};
  }
  std::error_code error;
  if (!is_regular_file(*found, error)) {
    const char* const kind = is_directory(*found, error) ? "a folder" : "a pipe or a device";
    return {.remark = quoted_path(path) + " is " + kind + ", not a regular file"};
  }
  if (*found == path) return {found};
  return {found, "cannot find " + quoted_path(path) + "; using " + quoted_path(*found) + ", in another letter case"};
}

FoundFile find_companion(std::string_view name, const std::filesystem::path& folder,
                         const std::filesystem::path& model_folder, const AssetRoot& root) {
  const std::filesystem::path written = path_from_text(name);
  const bool has_drive = name.size() > 2 && name[1] == ':' && written.native()[2] == '/';
  FoundFile direct = find_asset(has_drive ? written : folder / written, root);
  if (direct.path) return direct;

  std::filesystem::path ending = written.filename();
  std::filesystem::path rest = written.parent_path();
  for (int parts = 1; parts <= kMaxKeptPathParts; ++parts) {
    for (const std::filesystem::path& base : {model_folder, folder}) {
      const FoundFile guess = find_asset(base / ending, root);
      if (guess.path) return {guess.path, direct.remark + "; using " + quoted_path(*guess.path) + " in its place"};
    }
    if (!rest.has_filename()) break;
    ending = rest.filename() / ending;
    rest = rest.parent_path();
  }
  return direct;
}

std::string file_identity(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::optional<os::FileStatus> status = os::file_status(path.empty() ? "." : path, ignored);
  if (!status) return path.native();
  std::string identity = std::to_string(status->id.first) + ":" + std::to_string(status->id.second);
  if (status->type == std::filesystem::file_type::directory) return identity;
  return identity + ":" + std::to_string(status->size) + ":" + std::to_string(status->changed_ns);
}

}  // namespace tessera
