#include "scene/sources.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "base/warnings.hpp"
#include "loaders/file_search.hpp"
#include "scene/json_parser.hpp"

namespace tessera {

JsonDocument& SceneSources::add(JsonDocument document) {
  JsonDocument& kept = documents_.emplace_back(std::move(document));
  if (!kept.made_up) {
    refuse_lfs_pointer(kept.text, kept.file);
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
  JsonDocument*& document = opened_[resolved(file.parent_path()) / file.filename()];
  if (document == nullptr) {
    document = &add({.file = file, .text = read_file(file)});
    assets_.note_read(file);
  }
  return *document;
}

std::filesystem::path SceneSources::find(Json name) {
  const std::filesystem::path folder = name.document().file.parent_path();
  // Only a bare model's made-up scene holds a path that is spelt as the system spells it.
  const std::filesystem::path path = folder / (name.document().made_up ? name.text() : path_from_text(name.text()));
  FoundFile found = find_asset(path, root());
  if (!found.path) {
    const bool has_escape = std::ranges::any_of(name.text(), [](char c) { return static_cast<uint8_t>(c) < ' '; });
    name.fail(found.remark + (has_escape ? R"(; a single backslash starts an escape, so write / or \\)" : ""));
  }
  if (!found.remark.empty()) warn(name.diagnostic(std::move(found.remark)));
  return std::move(*found.path);
}

void SceneSources::warn(const Diagnostic& warning) {
  if (!options_.warn || !warned_.insert(describe(warning, "")).second) return;
  if (options_.advisories_may_fail) return options_.warn(warning);
  warn_leniently(options_.warn, warning);
}

void fail_for_asker(const Diagnostic& fault, Json asker) {
  if (fault.place.file.empty()) asker.fail(fault.message);
  if (asker.document().made_up) throw Error(fault.place, fault.message);
  const Place place = asker.place();
  const std::string line = place.line > 0 ? ":" + std::to_string(place.line) : "";
  throw Error(fault.place, fault.message + " (used by " + place.pointer + " in " + printable(place.file) + line + ")");
}

std::string extension_of(Json name) { return lower_case(path_from_text(name.text()).extension().native()); }

}  // namespace tessera
