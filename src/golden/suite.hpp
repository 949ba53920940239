// Which scenes a run covers, and which goldens go with them.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tessera {

class ThreadPool;

struct SuitePaths {
  std::vector<std::filesystem::path> inputs;  ///< Scene files, models and folders.
  std::optional<std::filesystem::path> root;  ///< Absent, each input has its own.
  std::filesystem::path golden;
  std::optional<std::filesystem::path> report;

  std::filesystem::path root_of(const std::filesystem::path& input) const;
  /// The input's path below its root, which is empty for the root itself. Throws Error if it lies elsewhere.
  std::filesystem::path below_root(const std::filesystem::path& input) const;
};

/// One picture of a run: a scene, one of its shots, or an image that `compare` was given.
struct SuiteScene {
  std::filesystem::path file;
  std::string path;  ///< Below its root, such as "props/crate.json".
  std::string shot;  ///< Empty unless it is one.
  bool is_image = false;

  /// Such as "props/crate".
  std::string stem() const { return std::filesystem::path(path).replace_extension().string(); }
  /// Such as "props/crate" or "props/crate.dusk".
  std::string name() const { return is_image ? path : stem() + (shot.empty() ? "" : "." + shot); }
  /// Its golden's path below the golden folder.
  std::string golden() const { return is_image ? path : name() + ".png"; }
};

/// The names of a scene file's shots, or nothing if it is too broken to tell. Several threads call it at once.
using ShotLister = std::function<std::optional<std::vector<std::string>>(const std::filesystem::path& file)>;

/// Whether the scene's name, or its path with or without the extension, matches any of `globs`, or there are none.
bool passes_filter(const SuiteScene& scene, std::span<const std::string> globs);

/// In byte order of the scenes' names, with a scene's shots in its place. Throws Error if an input is missing or holds
/// no scene, or if two would share a golden.
std::vector<SuiteScene> find_scenes(const SuitePaths& paths, const ShotLister& list_shots, ThreadPool& threads);

/// What shows that a file in the golden folder is still needed.
struct GoldenClaims {
  std::span<const SuiteScene> found;  ///< These need not be looked for again.
  std::span<const std::string> model_extensions;
  std::span<const std::filesystem::path> assets;  ///< Files that scenes have read, and so no goldens.
  ShotLister list_shots;
};

/// The goldens with no scene, shot or model under any root, by their paths below the golden folder.
std::vector<std::string> find_orphans(const SuitePaths& paths, const GoldenClaims& claims);

}  // namespace tessera
