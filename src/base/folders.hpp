// The one place that lists folders and follows links.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace tessera {

/// In no set order. If `error` is set, they are those that were read before it.
std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder, std::error_code& error);

using SkipEntry = std::function<bool(const std::filesystem::directory_entry&)>;

/// All but the folders below `folder`, relative to it and in byte order. Links are followed unless they lead back up.
/// A skipped folder is not entered. If a folder can't be listed, throws an Error that starts with `complaint`.
std::vector<std::string> files_below(const std::filesystem::path& folder, const SkipEntry& skip = {},
                                     std::string_view complaint = "cannot list the folder");

/// `file`, what it links to, what that links to, and so on. The last need not exist. A circle of links is cut off.
std::vector<std::filesystem::path> link_chain(std::filesystem::path file);

/// Absolute, with the links of its existing part resolved and no separator at its end.
std::filesystem::path resolved(const std::filesystem::path& path);
/// Absolute, going by spelling alone, with no separator at its end.
std::filesystem::path spelt_out(const std::filesystem::path& path);

/// What follows `folder` in `path`, which is empty if they are equal. Both come from one of the two functions above.
std::optional<std::filesystem::path> path_below(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Whether `path` is `folder` or lies below it, once the links in both are resolved. False if either doesn't exist.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);
/// The same for paths that need not exist yet.
bool would_be_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Removes the file `name` of `folder`, and the folders between them that this leaves empty. Throws Error.
void remove_below(const std::filesystem::path& folder, const std::filesystem::path& name);

}  // namespace tessera
