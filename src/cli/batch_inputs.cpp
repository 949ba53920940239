#include "cli/batch_inputs.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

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

bool has_extension(const fs::path& file, const std::vector<std::string>& extensions) {
  return std::ranges::binary_search(extensions, lower_case(file.extension().native()));
}

// Taking an earlier run's legends for scenes would also move the pictures from shard to shard.
bool is_scene_name(const fs::path& file) {
  return has_extension(file, {".json"}) && !has_extension(file.stem(), {".npy", ".png", ".schema"});
}

std::vector<std::string> paths_below(const fs::path& folder, const std::vector<std::string>& model_extensions) {
  std::vector<std::string> paths;
  fs::path latest = folder;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    latest = entry->path();
    std::error_code ignored;
    if (latest.filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((is_scene_name(latest) || has_extension(latest, model_extensions)) && !entry->is_directory(ignored) &&
               !entry->is_other(ignored)) {
      paths.push_back(latest.lexically_relative(folder).string());
    }
  }
  if (error) throw Error({.file = latest.string()}, "cannot read the folder: " + error.message());
  if (paths.empty()) throw Error({.file = folder.string()}, "there is no scene or model in this folder");
  std::ranges::sort(paths);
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

std::vector<BatchInput> find_batch_inputs(std::vector<std::string> arguments, const std::optional<std::string>& list,
                                          Context& context) {
  if (list) {
    context.input_files().add(*list);
    const std::vector<std::string> lines = lines_of_list(*list);
    arguments.insert(arguments.end(), lines.begin(), lines.end());
    if (arguments.empty()) throw Error({.file = *list}, "the list of inputs is empty");
  }
  if (arguments.empty()) throw Error("INPUT is missing; see \"tessera render --help\"");
  if (std::ranges::count(arguments, "-") > (list == "-" ? 0 : 1)) throw Error("standard input can be read only once");

  const std::vector<std::string> model_extensions = context.assets().extensions();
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
  for (BatchInput& input : inputs) {
    input.is_model = has_extension(input.file, model_extensions);
    context.input_files().add(input.file);
  }
  return inputs;
}

}  // namespace tessera::cli
