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
  if (const SceneMemory::File* part = memory() != nullptr ? memory()->part(name) : nullptr) {
    return add({.file = part->path, .text = part->text, .made_up = true});
  }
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
  if (memory() == nullptr) return search(name);
  if (const std::filesystem::path* known = memory()->found(name)) return *known;
  std::filesystem::path file = search(name);
  memory()->note_found(name, file);
  return file;
}

const ArrayAsset* SceneSources::array(Json name) const {
  if (memory() == nullptr) return nullptr;
  const auto found = memory()->reading().arrays.find(name.text());
  return found != memory()->reading().arrays.end() ? &found->second : nullptr;
}

const SampleGrid* SceneSources::image_array(Json name) const {
  const ArrayAsset* const found = array(name);
  return found != nullptr && !found->mesh ? &found->image : nullptr;
}

std::filesystem::path SceneSources::search(Json name) {
  const std::filesystem::path folder = name.document().file.parent_path();
  // Only a bare model's made-up scene holds a path that is spelt as the system spells it.
  const bool is_verbatim = name.document().made_up && (memory() == nullptr || memory()->reading().parts.empty());
  const std::filesystem::path path = folder / (is_verbatim ? name.text() : path_from_text(name.text()));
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

std::string extension_of(Json name) { return extension_of(path_from_text(name.text())); }

}  // namespace tessera
