// Finding the files that scenes and models name. docs/images.md has the rules.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

using AssetRoot = std::optional<std::filesystem::path>;

struct FoundFile {
  std::optional<std::filesystem::path> path;  ///< A regular file within the root.
  std::string remark;                         ///< What was guessed, or why there is no `path`. Else empty.
};

/// `path` as it is or in another letter case.
FoundFile find_asset(const std::filesystem::path& path, const AssetRoot& root);

/// `name` relative to `folder`, and failing that, the end of it in `folder` or `model_folder`.
FoundFile find_companion(std::string_view name, const std::filesystem::path& folder,
                         const std::filesystem::path& model_folder, const AssetRoot& root);

/// The same for all paths to one file or folder, and different once it is replaced or, if a file, rewritten.
std::string file_identity(const std::filesystem::path& path);

}  // namespace tessera
