#include "batch/inputs.hpp"

#include <algorithm>
#include <cassert>
#include <filesystem>
#include <optional>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, const std::vector<std::string>& extensions) {
  return std::ranges::binary_search(extensions, extension_of(file));
}

// Taking an earlier run's legends for scenes would also move the pictures from shard to shard.
bool is_scene_name(const fs::path& file) {
  return has_extension(file, {".json"}) && !has_extension(file.stem(), {".npy", ".png", ".schema"});
}

std::vector<std::string> paths_below(const fs::path& folder, const std::vector<std::string>& model_extensions) {
  const auto skip = [&](const fs::directory_entry& entry) {
    const fs::path& path = entry.path();
    std::error_code ignored;
    if (path.filename().native().starts_with('.')) return true;
    if (entry.is_directory(ignored)) return entry.is_symlink(ignored);
    return !(is_scene_name(path) || has_extension(path, model_extensions)) || entry.is_other(ignored);
  };
  std::vector<std::string> paths = files_below(folder, skip, "cannot read the folder");
  if (paths.empty()) throw Error({.file = folder.string()}, "there is no scene or model in this folder");
  return paths;
}

// Files that were named one by one get paths relative to the deepest folder that holds them all.
void give_paths_to_files(std::vector<BatchInput>& inputs) {
  const auto full_path = [](const BatchInput& input) { return fs::absolute(input.file).lexically_normal(); };
  std::optional<fs::path> common;
  for (const BatchInput& input : inputs) {
    if (!input.path.empty()) continue;
    const fs::path folder = full_path(input).parent_path();
    if (!common) common = folder;
    while (std::ranges::mismatch(*common, folder).in1 != common->end()) common = common->parent_path();
  }
  for (BatchInput& input : inputs) {
    if (common && input.path.empty()) input.path = full_path(input).lexically_relative(*common).string();
  }
}

}  // namespace

std::vector<std::string> lines_of_list(const std::string& list) {
  std::string bytes = list == "-" ? read_standard_input() : read_file(list, Pipes::accept);
  // File names are bytes, so they are decoded only where the list is plainly from an editor or a Windows shell.
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.find('\0') != std::string::npos) bytes = to_utf8(bytes);
  std::vector<std::string> lines;
  for (size_t begin = 0; begin < bytes.size();) {
    const size_t end = std::min(bytes.find_first_of(std::string_view("\n\r\0", 3), begin), bytes.size());
    std::string line = bytes.substr(begin, end - begin);
    if (!trimmed(line).empty()) lines.push_back(std::move(line));
    begin = end + 1;
  }
  return lines;
}

std::vector<BatchInput> find_batch_inputs(std::span<const std::string> arguments,
                                          const std::vector<std::string>& model_extensions) {
  assert(std::ranges::is_sorted(model_extensions));
  std::vector<BatchInput> inputs;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    if (argument == "-" || !fs::is_directory(argument, ignored)) {
      inputs.push_back({argument, argument == "-" ? "stdin.json" : ""});
      continue;
    }
    for (const std::string& path : paths_below(argument, model_extensions)) {
      inputs.push_back({(fs::path(argument) / path).string(), path});
    }
  }
  give_paths_to_files(inputs);
  for (BatchInput& input : inputs) input.is_model = has_extension(input.file, model_extensions);
  return inputs;
}

}  // namespace tessera
