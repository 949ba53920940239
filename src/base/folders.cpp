#include "base/folders.hpp"

#include <algorithm>
#include <cassert>

#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

struct FolderWalk {
  const SkipEntry& skip;
  std::string_view complaint;
  std::vector<fs::path> ancestors;
  std::vector<std::string> names;

  void enter(const fs::path& folder, const std::string& prefix) {
    const fs::path real = resolved(folder);
    if (std::ranges::find(ancestors, real) != ancestors.end()) return;
    std::error_code error, ignored;
    const std::vector<fs::directory_entry> entries = list_folder(folder, error);
    if (error) throw Error({folder.string()}, std::string(complaint) + ": " + error.message());

    ancestors.push_back(real);
    for (const fs::directory_entry& entry : entries) {
      if (skip && skip(entry)) continue;
      const std::string name = prefix + entry.path().filename().string();
      if (entry.is_directory(ignored)) {
        enter(entry.path(), name + "/");
      } else {
        names.push_back(name);
      }
    }
    ancestors.pop_back();
  }
};

fs::path without_end_separator(const fs::path& path) { return path.has_filename() ? path : path.parent_path(); }

// An empty path is the working folder. If that has been removed, paths that are absolute already still work.
fs::path made_absolute(const fs::path& path) {
  std::error_code ignored;
  return path.is_absolute() ? path : fs::current_path(ignored) / path;
}

}  // namespace

std::vector<fs::directory_entry> list_folder(const fs::path& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  return entries;
}

std::vector<std::string> files_below(const fs::path& folder, const SkipEntry& skip, std::string_view complaint) {
  FolderWalk walk{skip, complaint};
  walk.enter(folder, "");
  std::ranges::sort(walk.names);
  return std::move(walk.names);
}

std::vector<fs::path> link_chain(fs::path file) {
  constexpr size_t kMostLinks = 40;  // As many as Linux follows.
  std::vector<fs::path> chain;
  chain.push_back(std::move(file));
  for (std::error_code error; chain.size() <= kMostLinks && fs::is_symlink(chain.back(), error);) {
    chain.push_back(chain.back().parent_path() / fs::read_symlink(chain.back(), error));
  }
  return chain;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(made_absolute(path), error);
  return error ? spelt_out(path) : without_end_separator(real);
}

fs::path spelt_out(const fs::path& path) { return without_end_separator(made_absolute(path).lexically_normal()); }

std::optional<fs::path> path_below(const fs::path& path, const fs::path& folder) {
  auto [in_path, in_folder] = std::mismatch(path.begin(), path.end(), folder.begin(), folder.end());
  if (in_folder != folder.end()) return std::nullopt;
  fs::path rest;
  for (; in_path != path.end(); ++in_path) rest /= *in_path;
  return rest;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  std::error_code path_error, folder_error;
  const fs::path inner = fs::canonical(path, path_error);
  const fs::path outer = fs::canonical(folder.empty() ? "." : folder, folder_error);
  return !path_error && !folder_error && path_below(inner, outer).has_value();
}

bool would_be_inside(const fs::path& path, const fs::path& folder) {
  return path_below(resolved(path), resolved(folder)).has_value();
}

void remove_below(const fs::path& folder, const fs::path& name) {
  assert(name.is_relative() && name.has_filename());
  std::error_code error;
  fs::remove(folder / name, error);
  if (error) throw Error({(folder / name).string()}, "cannot remove the file: " + error.message());
  fs::path parent = name.parent_path();
  while (!parent.empty() && fs::remove(folder / parent, error)) parent = parent.parent_path();
}

}  // namespace tessera
