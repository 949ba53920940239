#include "scene/sources.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "scene/json_parser.hpp"

namespace tessera {
namespace {

[[noreturn]] void fail_on_missing_file(Json name, const std::filesystem::path& path) {
  std::string message = "cannot find the file " + name.shown();
  if (path.native() != name.text()) message += " (looked for " + quoted(path.native()) + ")";
  if (std::ranges::any_of(name.text(), [](char c) { return static_cast<uint8_t>(c) < ' '; })) {
    message += R"(; a single backslash starts an escape, so write / or \\ in a path)";
  }
  name.fail(std::move(message));
}

}  // namespace

SceneSources::SceneSources(AssetCache& assets, std::optional<std::filesystem::path> root, WarningHandler warn)
    : assets_(assets), root_(std::move(root)), warn_(std::move(warn)) {}

JsonDocument& SceneSources::add(JsonDocument document) {
  JsonDocument& kept = documents_.emplace_back(std::move(document));
  if (!kept.made_up) {
    std::string converted;
    if (const std::string_view text = as_utf8(kept.text, converted); text.data() != kept.text.data()) {
      kept.text = std::string(text);
    }
  }
  parse_json(kept);
  return kept;
}

JsonDocument& SceneSources::open(Json name) {
  const std::filesystem::path file = find(name);
  // The folder is resolved but not the file: a link's own folder is what its paths are relative to.
  std::error_code ignored;
  JsonDocument*& document = opened_[canonical(absolute(file, ignored).parent_path(), ignored) / file.filename()];
  assets_.note_read(file);
  if (document == nullptr) document = &add({.file = file, .text = read_file(file)});
  return *document;
}

std::filesystem::path SceneSources::find(Json name) {
  const std::filesystem::path folder = name.document().file.parent_path();
  // Only a bare model's made-up scene holds a path that is spelt as the system spells it.
  const std::filesystem::path path = folder / (name.document().made_up ? name.text() : path_from_text(name.text()));
  const bool is_path = name.text().find('\0') == std::string_view::npos;
  const std::optional<std::filesystem::path> found = is_path ? find_in_any_case(path) : std::nullopt;
  if (!found) fail_on_missing_file(name, path);
  if (root_ && !is_inside(*found, *root_)) {
    name.fail("the file " + name.shown() + " is outside " + quoted(root_->native()) +
              ", the only folder that may be read; --asset-root changes it");
  }
  std::error_code ignored;
  if (!is_regular_file(*found, ignored)) name.fail(name.shown() + " is a folder, a pipe or a device, not a file");
  if (*found != path) {
    warn(name.diagnostic("there is no file " + name.shown() + "; using " + quoted(found->native()) +
                         ", which differs in letter case"));
  }
  return *found;
}

void SceneSources::warn(const Diagnostic& warning) {
  if (warn_ && warned_.insert(describe(warning, "")).second) warn_(warning);
}

std::string extension_of(Json name) { return lower_case(path_from_text(name.text()).extension().native()); }

}  // namespace tessera
