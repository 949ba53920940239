#include "golden/relative_paths.hpp"

#include <algorithm>

#include "base/folders.hpp"

namespace tessera {

namespace fs = std::filesystem;

RelativePaths::RelativePaths(const SuitePaths& paths) {
  for (const fs::path& input : paths.inputs) add_anchor(paths.root_of(input));
  add_anchor(paths.golden);
  if (paths.report) add_anchor(*paths.report);
  add_anchor(".");
}

void RelativePaths::add_anchor(const fs::path& folder) {
  fs::path shown = folder;
  if (folder.is_absolute()) shown = path_below(resolved(folder), resolved(".")).value_or(spelt_out(folder).filename());

  for (fs::path absolute : {spelt_out(folder), resolved(folder)}) {
    for (fs::path name = shown; absolute.has_relative_path(); absolute = absolute.parent_path(), name /= "..") {
      const std::string prefix = (name / "").lexically_normal().string();
      const std::string as_folder = prefix == "." || prefix.empty() ? "" : (fs::path(prefix) / "").string();
      // A folder's own name is better than one that was reached by climbing from another.
      if (name == shown) prefixes_[absolute.string() + "/"] = as_folder;
      prefixes_.try_emplace(absolute.string() + "/", as_folder);
    }
  }
}

std::string RelativePaths::rewritten(std::string_view text) const {
  std::string result;
  while (!text.empty()) {
    const bool starts_word = result.empty() || std::string_view(" \"'(").find(result.back()) != std::string_view::npos;
    // In reverse order, a longer prefix comes before those that it starts with.
    const auto prefix = !starts_word ? prefixes_.rend()
                                     : std::find_if(prefixes_.rbegin(), prefixes_.rend(),
                                                    [&](const auto& entry) { return text.starts_with(entry.first); });
    const bool found = prefix != prefixes_.rend();
    result += found ? prefix->second : text.substr(0, 1);
    text.remove_prefix(found ? prefix->first.size() : 1);
  }
  return result;
}

std::string RelativePaths::of(const fs::path& path) const {
  if (!path.is_absolute()) return path.string();
  fs::path shown = rewritten(spelt_out(path).string() + "/");
  if (shown.empty()) return ".";
  shown = shown.parent_path();
  return (shown.is_absolute() ? shown.filename() : shown).string();
}

Diagnostic RelativePaths::of(Diagnostic diagnostic) const {
  diagnostic.place.file = of(diagnostic.place.file);
  diagnostic.message = rewritten(diagnostic.message);
  return diagnostic;
}

}  // namespace tessera
