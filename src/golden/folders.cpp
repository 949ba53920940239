#include "golden/folders.hpp"

#include <algorithm>

#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

void collect_files(const fs::path& folder, const std::string& prefix, const SkipEntry& skip,
                   std::vector<fs::path>& entered, std::vector<std::string>& names) {
  const fs::path real = resolved(folder);
  if (std::ranges::find(entered, real) != entered.end()) return;
  entered.push_back(real);

  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (skip && skip(*entry)) continue;
    const std::string name = prefix + entry->path().filename().string();
    if (entry->is_directory(ignored)) {
      collect_files(entry->path(), name + "/", skip, entered, names);
    } else {
      names.push_back(name);
    }
  }
  if (error) throw Error({folder.string()}, "cannot list the folder: " + error.message());
  entered.pop_back();
}

fs::path without_end_separator(const fs::path& path) { return path.has_filename() ? path : path.parent_path(); }

}  // namespace

std::vector<std::string> files_below(const fs::path& folder, const SkipEntry& skip) {
  std::vector<fs::path> entered;
  std::vector<std::string> names;
  collect_files(folder, "", skip, entered, names);
  std::ranges::sort(names);
  return names;
}

fs::path spelt_out(const fs::path& path) {
  return without_end_separator((fs::current_path() / path).lexically_normal());
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::current_path() / path, error);
  return error ? spelt_out(path) : without_end_separator(real);
}

std::optional<fs::path> path_below(const fs::path& path, const fs::path& folder) {
  auto [in_path, in_folder] = std::mismatch(path.begin(), path.end(), folder.begin(), folder.end());
  if (in_folder != folder.end()) return std::nullopt;
  fs::path rest;
  for (; in_path != path.end(); ++in_path) rest /= *in_path;
  return rest;
}

bool would_be_inside(const fs::path& path, const fs::path& folder) {
  return path_below(resolved(path), resolved(folder)).has_value();
}

void remove_below(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  fs::remove(folder / name, error);
  if (error) throw Error({(folder / name).string()}, "cannot remove the file: " + error.message());
  fs::path parent = name.parent_path();
  while (!parent.empty() && fs::remove(folder / parent, error)) parent = parent.parent_path();
}

}  // namespace tessera
