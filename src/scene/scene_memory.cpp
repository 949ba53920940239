#include "scene/scene_memory.hpp"

#include <charconv>

namespace tessera {
namespace {

constexpr std::string_view kPartMark = "<part> ";

// The working folder may change between readings.
std::filesystem::path from_root(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::absolute(file, ignored);
}

std::string memory_key(Json value) { return from_root(value.document().file).native() + '\0' + value.compact(); }

}  // namespace

std::string SceneMemory::Reading::including_text() const {
  std::string text = R"({"include": [)";
  for (size_t i = 0; i < parts.size(); ++i) {
    text.append(i == 0 ? "\"" : ",\"").append(kPartMark).append(std::to_string(i)).append("\"");
  }
  return text + "]}";
}

void SceneMemory::begin(Reading reading) {
  reading_ = std::move(reading);
  merged_.clear();
  newly_found_.clear();
  in_use_.clear();
}

std::vector<SceneMemory::File> SceneMemory::finish() {
  for (auto& [key, file] : newly_found_) found_[key] = std::move(file);
  for (auto& [key, loaded] : in_use_) assets_[std::move(key)] = loaded;
  if (assets_.size() > 2 * assets_after_sweep_) {
    std::erase_if(assets_, [](const auto& entry) { return entry.second.expired(); });
    assets_after_sweep_ = assets_.size();
  }
  in_use_.clear();
  reading_ = {};
  return std::move(merged_);
}

const SceneMemory::File* SceneMemory::part(Json name) const {
  if (!name.text().starts_with(kPartMark)) return nullptr;
  const std::string_view digits = name.text().substr(kPartMark.size());
  size_t index = SIZE_MAX;
  std::from_chars(digits.data(), digits.data() + digits.size(), index);
  return index < reading_.parts.size() ? &reading_.parts[index] : nullptr;
}

void SceneMemory::note_merged(Json file) {
  if (!reading_.keeps_files) return;
  const JsonDocument& document = file.document();
  // Made-up text is plain JSON already, and may hold a file's name that isn't UTF-8.
  merged_.push_back({from_root(document.file), document.made_up ? document.text : file.compact(), document.made_up});
}

bool SceneMemory::is_renewed(Json source) const {
  if (source.is(JsonType::string)) return reading_.renewed.contains(source.text());
  if (reading_.renewed.empty()) return false;
  for (const Json inner : source) {
    if (is_renewed(inner)) return true;
  }
  return false;
}

const std::filesystem::path* SceneMemory::found(Json name) const {
  const auto known = found_.find(memory_key(name));
  return known != found_.end() && !is_renewed(name) ? &known->second : nullptr;
}

void SceneMemory::note_found(Json name, const std::filesystem::path& file) {
  newly_found_.emplace(memory_key(name), from_root(file));
}

std::shared_ptr<const void>& SceneMemory::asset(Json source, const std::string& use) {
  std::string key = memory_key(source) + '\0' + use;
  const auto known = is_renewed(source) ? assets_.end() : assets_.find(key);
  return in_use_.emplace_back(std::move(key), known == assets_.end() ? nullptr : known->second.lock()).second;
}

}  // namespace tessera
