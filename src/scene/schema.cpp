#include "scene/schema.hpp"

#include "scene/json_parser.hpp"
#include "scene/sections.hpp"
#include "tessera/scene_file.hpp"

namespace tessera {
namespace {

/// Breaks only what is too long for a line.
std::string indented_json(Json value, const std::string& indent) {
  constexpr size_t kLongestLine = 100;
  const bool keyed = value.is(JsonType::object);
  std::string text = value.compact();
  if ((!keyed && !value.is(JsonType::array)) || indent.size() + text.size() <= kLongestLine) return text;
  text.resize(1);
  const std::string deeper = indent + "  ";
  for (const Json inner : value) {
    text += (text.size() > 1 ? ",\n" : "\n") + deeper;
    if (keyed) text += inner.key().compact() + ": ";
    text += indented_json(inner, deeper);
  }
  return text + "\n" + indent + (keyed ? "}" : "]");
}

}  // namespace

JsonObject SchemaDefinitions::refer(const std::string& name, const std::function<JsonObject()>& make) {
  if (const auto [entry, is_new] = schemas_.try_emplace(name); is_new) entry->second = make();
  return {{"$ref", "#/$defs/" + name}};
}

JsonObject SchemaDefinitions::all() const {
  JsonObject table;
  for (const auto& [name, schema] : schemas_) table.add(name, schema);
  return table;
}

JsonObject list_schema(const JsonObject& item, size_t least, size_t most) {
  JsonObject schema{{"type", "array"}, {"items", item}};
  if (least > 0) schema.add("minItems", least);
  if (most < SIZE_MAX) schema.add("maxItems", most);
  return schema;
}

JsonObject table_schema(const JsonObject& entry) {
  return {{"type", "object"}, {"properties", JsonObject{{"extras", true}}}, {"additionalProperties", entry}};
}

JsonObject pattern_schema(std::string_view pattern) { return {{"type", "string"}, {"pattern", pattern}}; }

std::string in_any_case(std::string_view word) {
  std::string pattern;
  for (const char c : word) {
    if (c >= 'a' && c <= 'z') {
      pattern += {'[', c, static_cast<char>(c - 'a' + 'A'), ']'};
    } else {
      pattern += c;
    }
  }
  return pattern;
}

std::string scene_schema() {
  SchemaDefinitions definitions;
  JsonObject schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "Tessera scene"}};
  schema.add("$ref", "#/$defs/scene");
  definitions.refer("scene", [&] { return Sections::schema(definitions); });
  JsonDocument document{.text = schema.add("$defs", definitions.all()).text()};
  parse_json(document);
  return indented_json(document.root(), "") + "\n";
}

}  // namespace tessera
