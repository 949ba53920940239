// Which scenes a run covers, and which goldens go with them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tessera {

struct SuitePaths {
  std::vector<std::filesystem::path> inputs;  ///< Scene files, models and folders.
  std::optional<std::filesystem::path> root;  ///< Absent, each input has its own.
  std::filesystem::path golden;
  std::optional<std::filesystem::path> report;

  std::filesystem::path root_of(const std::filesystem::path& input) const;
  /// The input's path below its root, which is empty for the root itself. Throws Error if it lies elsewhere.
  std::filesystem::path below_root(const std::filesystem::path& input) const;
};

struct SuiteScene {
  std::filesystem::path file;
  std::string path;  ///< Below its root, such as "props/crate.json".

  /// Such as "props/crate".
  std::string name() const { return std::filesystem::path(path).replace_extension().string(); }
};

/// The path of a scene's golden below the golden folder.
inline std::string golden_name(const std::string& scene_name) { return scene_name + ".png"; }

/// Whether the scene's path, with or without its extension, matches any of `globs`, or there are none.
bool passes_filter(const SuiteScene& scene, std::span<const std::string> globs);

/// In byte order of their names. Throws Error if an input is missing or holds no scene, or if two would share a golden.
std::vector<SuiteScene> find_scenes(const SuitePaths& paths);

/// The goldens with no scene or model under any root, by their paths below the golden folder. `assets` are files that
/// scenes have read, and so are no goldens.
std::vector<std::string> find_orphans(const SuitePaths& paths, std::span<const std::string> model_extensions,
                                      std::span<const std::filesystem::path> assets);

}  // namespace tessera
