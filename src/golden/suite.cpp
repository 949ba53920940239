#include "golden/suite.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "golden/golden_file.hpp"
#include "golden/results_file.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSceneExtension = ".json";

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
// In doubt, the answer is yes.
class SceneIndex {
 public:
  explicit SceneIndex(const GoldenClaims& claims) : claims_(claims) {}

  /// `name` is a golden's path without its extension, but below a root. Any dot in it may start a shot's name.
  bool may_have_picture(const fs::path& name) {
    const auto [listing, is_new] = listings_.try_emplace(name.parent_path());
    if (is_new) listing->second = list(name.parent_path());
    if (!listing->second) return true;
    const std::string text = name.filename().string();
    for (size_t dot = text.size(); dot > 0 && dot != std::string::npos; dot = text.rfind('.', dot - 1)) {
      for (auto [file, end] = listing->second->equal_range(text.substr(0, dot)); file != end; ++file) {
        if (may_give(file->second, std::string_view(text).substr(dot))) return true;
      }
    }
    return false;
  }

 private:
  using FilesByStem = std::multimap<std::string, fs::path>;

  /// `suffix` is empty, or a dot and a shot's name.
  bool may_give(const fs::path& file, std::string_view suffix) {
    const auto [known, is_new] = shots_.try_emplace(file);
    if (is_new) known->second = claims_.list_shots(file);
    const std::optional<std::vector<std::string>>& shots = known->second;
    return !shots || (suffix.empty() ? shots->empty() : std::ranges::count(*shots, suffix.substr(1)) > 0);
  }

  std::optional<FilesByStem> list(const fs::path& folder) const {
    FilesByStem files;
    std::error_code error;
    for (const fs::directory_entry& entry : list_folder(folder, error)) {
      const std::string extension = extension_of(entry.path());
      if (extension == kSceneExtension || std::ranges::count(claims_.model_extensions, extension) > 0) {
        files.emplace(entry.path().stem().string(), entry.path());
      }
    }
    if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
      return std::nullopt;
    return files;
  }

  const GoldenClaims& claims_;
  std::map<fs::path, std::optional<FilesByStem>> listings_;
  std::map<fs::path, std::optional<std::vector<std::string>>> shots_;
};

void claim_golden(const SuiteScene& scene, std::map<std::string, SuiteScene>& by_name) {
  const auto [entry, is_new] = by_name.try_emplace(scene.name(), scene);
  const SuiteScene& first = entry->second;
  std::error_code ignored;
  if (is_new || first.file == scene.file || equivalent(first.file, scene.file, ignored)) return;
  const std::string one = scene.shot.empty() ? "it" : "its shot " + quoted(scene.shot);
  const std::string other = first.shot.empty() ? "" : "the shot " + quoted(first.shot) + " of ";
  throw Error({scene.file.string()}, one + " would share the golden " + quoted(scene.golden()) + " with " + other +
                                         quoted(first.file.string()) + "; rename one, or give a --root above both");
}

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
           return glob_matches(glob, scene.path) || glob_matches(glob, scene.stem()) ||
                  glob_matches(glob, scene.name());
         });
}

std::vector<SuiteScene> find_scenes(const SuitePaths& paths, const ShotLister& list_shots, ThreadPool& threads) {
  std::error_code ignored;
  if (paths.root && !is_directory(*paths.root, ignored)) throw Error({paths.root->string()}, "--root must be a folder");

  std::map<std::string, SuiteScene> by_name;
  for (const fs::path& input : paths.inputs) {
    for (const SuiteScene& scene : scenes_of(input, paths)) claim_golden(scene, by_name);
  }
  std::vector<SuiteScene> files;
  files.reserve(by_name.size());
  for (auto& [name, scene] : by_name) files.push_back(std::move(scene));

  std::vector<std::vector<std::string>> shots(files.size());
  threads.for_each(files.size(), [&](size_t index, int) {
    if (auto names = list_shots(files[index].file)) shots[index] = std::move(*names);
    if (shots[index].empty()) shots[index].emplace_back();
  });
  by_name.clear();
  std::vector<SuiteScene> scenes;
  for (size_t index = 0; index < files.size(); ++index) {
    for (const std::string& shot : shots[index]) {
      claim_golden(scenes.emplace_back(SuiteScene{files[index].file, files[index].path, shot}), by_name);
    }
  }
  return scenes;
}

std::vector<std::string> find_orphans(const SuitePaths& paths, const GoldenClaims& claims) {
  std::error_code ignored;
  if (!is_directory(paths.golden, ignored)) return {};
  std::set<fs::path> roots, real_assets;
  for (const fs::path& input : paths.inputs) roots.insert(paths.root_of(input));
  for (const fs::path& asset : claims.assets) real_assets.insert(resolved(asset));
  std::set<std::string> claimed;
  for (const SuiteScene& scene : claims.found) claimed.insert(scene.golden());
  // A folder that holds the scenes too may hold any pictures, so there only the chunk shows what is a golden.
  const bool is_shared =
      std::ranges::any_of(roots, [&](const fs::path& root) { return is_inside(root, paths.golden); });

  std::vector<std::string> names = files_below(paths.golden, [&](const fs::directory_entry& entry) {
    return is_outside_suite(entry, paths) || entry.is_symlink(ignored);
  });
  SceneIndex index(claims);
  std::erase_if(names, [&](const std::string& name) {
    const fs::path file = paths.golden / name, stem = fs::path(name).replace_extension();
    return stem.string() + ".png" != name || claimed.contains(name) ||
           std::ranges::any_of(roots, [&](const fs::path& root) { return index.may_have_picture(root / stem); }) ||
           !is_regular_file(file, ignored) || real_assets.contains(resolved(file)) ||
           (is_shared && !carries_id_chunk(file));
  });
  return names;
}

}  // namespace tessera
