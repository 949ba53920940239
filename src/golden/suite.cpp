#include "golden/suite.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "golden/golden_file.hpp"
#include "golden/results_file.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSceneExtension = ".json";

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

// An earlier run's report is recognised too, or its results would be taken for a scene and its pictures for goldens.
bool is_outside_suite(const fs::directory_entry& entry, const SuitePaths& paths) {
  const fs::path& path = entry.path();
  if (path.filename().string().starts_with('_')) return true;
  std::error_code ignored;
  if (!entry.is_directory(ignored)) return path.filename() == kResultsFile && is_results_file(path);
  return equivalent(path, paths.golden, ignored) || (paths.report && equivalent(path, *paths.report, ignored)) ||
         is_results_file(path / kResultsFile);
}

std::vector<SuiteScene> scenes_of(const fs::path& input, const SuitePaths& paths) {
  if (input == "-") throw Error("a scene on standard input has no name to find its golden by; give a file or a folder");
  std::error_code ignored;
  if (!exists(input, ignored)) throw Error({input.string()}, "no such scene or folder");
  const fs::path below_root = paths.below_root(input);
  if (!is_directory(input, ignored)) return {{input, below_root.string()}};

  std::vector<SuiteScene> scenes;
  for (const std::string& name :
       files_below(input, [&](const auto& entry) { return is_outside_suite(entry, paths); })) {
    if (extension_of(name) == kSceneExtension) scenes.push_back({input / name, (below_root / name).string()});
  }
  if (scenes.empty()) {
    throw Error({input.string()},
                "no scenes found: a scene's name ends with .json, and names that start with _ are skipped");
  }
  return scenes;
}

// Answers from the file system and not from this run's scenes, so that a scene that was left out keeps its golden.
class SceneIndex {
 public:
  explicit SceneIndex(std::span<const std::string> model_extensions) : model_extensions_(model_extensions) {}

  /// `stem` is a scene's path without its extension. In doubt, the answer is yes.
  bool may_have_scene(const fs::path& stem) {
    const auto [listing, is_new] = listings_.try_emplace(stem.parent_path());
    if (is_new) listing->second = list(stem.parent_path());
    const std::optional<std::set<fs::path>>& stems = listing->second;
    return !stems || stems->contains(stem.filename());
  }

 private:
  std::optional<std::set<fs::path>> list(const fs::path& folder) const {
    std::set<fs::path> stems;
    std::error_code error;
    for (const fs::directory_entry& entry : list_folder(folder, error)) {
      const std::string extension = extension_of(entry.path());
      if (extension == kSceneExtension || std::ranges::count(model_extensions_, extension) > 0) {
        stems.insert(entry.path().stem());
      }
    }
    if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
      return std::nullopt;
    return stems;
  }

  std::span<const std::string> model_extensions_;
  std::map<fs::path, std::optional<std::set<fs::path>>> listings_;
};

bool carries_id_chunk(const fs::path& file) {
  try {
    return find_id_chunk(read_file(file)).has_value();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

fs::path SuitePaths::root_of(const fs::path& input) const {
  if (root) return *root;
  std::error_code ignored;
  if (is_directory(input, ignored)) return input;
  return input.has_parent_path() ? input.parent_path() : ".";
}

// A scene that is a link keeps the name that it was given by, so spelling is tried first.
fs::path SuitePaths::below_root(const fs::path& input) const {
  const fs::path base = root_of(input);
  if (const auto below = path_below(spelt_out(input), spelt_out(base))) return *below;
  if (const auto below = path_below(resolved(input), resolved(base))) return *below;
  throw Error({input.string()},
              "it is not under the root " + quoted(base.string()) + "; give a --root that holds every scene");
}

bool passes_filter(const SuiteScene& scene, std::span<const std::string> globs) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return glob_matches(glob, scene.path) || glob_matches(glob, scene.name());
         });
}

std::vector<SuiteScene> find_scenes(const SuitePaths& paths) {
  std::error_code ignored;
  if (paths.root && !is_directory(*paths.root, ignored)) throw Error({paths.root->string()}, "--root must be a folder");

  std::map<std::string, SuiteScene> by_name;
  for (const fs::path& input : paths.inputs) {
    for (const SuiteScene& scene : scenes_of(input, paths)) {
      const fs::path& first = by_name.try_emplace(scene.name(), scene).first->second.file;
      if (first == scene.file || equivalent(first, scene.file, ignored)) continue;
      throw Error({scene.file.string()}, "it would share the golden " + quoted(golden_name(scene.name())) + " with " +
                                             quoted(first.string()) + "; rename one, or give a --root above both");
    }
  }
  std::vector<SuiteScene> scenes;
  scenes.reserve(by_name.size());
  for (auto& [name, scene] : by_name) scenes.push_back(std::move(scene));
  return scenes;
}

std::vector<std::string> find_orphans(const SuitePaths& paths, std::span<const std::string> model_extensions,
                                      std::span<const fs::path> assets) {
  std::error_code ignored;
  if (!is_directory(paths.golden, ignored)) return {};
  std::set<fs::path> roots, real_assets;
  for (const fs::path& input : paths.inputs) roots.insert(paths.root_of(input));
  for (const fs::path& asset : assets) real_assets.insert(resolved(asset));
  // A folder that holds the scenes too may hold any pictures, so there only the chunk shows what is a golden.
  const bool is_shared =
      std::ranges::any_of(roots, [&](const fs::path& root) { return is_inside(root, paths.golden); });

  std::vector<std::string> names = files_below(paths.golden, [&](const fs::directory_entry& entry) {
    return is_outside_suite(entry, paths) || entry.is_symlink(ignored);
  });
  SceneIndex index(model_extensions);
  std::erase_if(names, [&](const std::string& name) {
    const fs::path file = paths.golden / name, stem = fs::path(name).replace_extension();
    return golden_name(stem.string()) != name ||
           std::ranges::any_of(roots, [&](const fs::path& root) { return index.may_have_scene(root / stem); }) ||
           !is_regular_file(file, ignored) || real_assets.contains(resolved(file)) ||
           (is_shared && !carries_id_chunk(file));
  });
  return names;
}

}  // namespace tessera
