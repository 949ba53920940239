// Listing folders, and relating paths that need not exist yet.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tessera {

using SkipEntry = std::function<bool(const std::filesystem::directory_entry&)>;

/// All but the folders below `folder`, relative to it and in byte order. Links are followed unless they lead back up.
/// A skipped folder is not entered. Throws Error if a folder can't be listed.
std::vector<std::string> files_below(const std::filesystem::path& folder, const SkipEntry& skip = {});

/// Absolute, with the links of its existing part resolved and no separator at its end.
std::filesystem::path resolved(const std::filesystem::path& path);
/// Absolute, going by spelling alone, with no separator at its end.
std::filesystem::path spelt_out(const std::filesystem::path& path);

/// What follows `folder` in `path`, which is empty if they are equal. Both come from one of the functions above.
std::optional<std::filesystem::path> path_below(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Whether `path` is `folder` or would lie below it, links resolved.
bool would_be_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Removes the file `name` of `folder`, and the folders between them that this leaves empty. Throws Error.
void remove_below(const std::filesystem::path& folder, const std::filesystem::path& name);

}  // namespace tessera
