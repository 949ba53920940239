// JSON objects with a fixed set of keys. Each key is stated once, and reading, the hints for a misspelt key and the
// schema all follow from that statement:
//
//   struct QueueKeys {
//     static std::string_view noun() { return "a queue"; }
//     static void list(auto& key) { key("sort", &Queue::sort, Choice<Sort>{kSortWords}, "The order of its draws."); }
//   };
//
// The keys may also have `kRequired`, an array of names, and `finish(json, value)`, for rules that span several keys.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "scene/values.hpp"

namespace tessera::form {

/// The key that any object may have, for the user's own data.
inline constexpr std::string_view kExtras = "extras";

/// In place of a member pointer, gives a form the whole value.
inline constexpr std::identity kItself;

void expect_object(Json json, std::string_view noun);
[[noreturn]] void fail_on_unknown_key(Json key, std::string_view noun, const std::vector<std::string>& known);
[[noreturn]] void fail_on_switch(Json json, const std::vector<std::string>& keys);
/// Fails if a key of `object` looks like a misspelling of one of `wanted`, none of which it has.
void refuse_misspellings(Json object, const std::vector<std::string>& wanted);
void require_key(Json object, std::string_view name, std::string_view noun);
/// Fails if `object` has `name` beside any of the keys that it stands in place of.
void refuse_together(Json object, std::string_view name, std::initializer_list<std::string_view> others);

/// Calls `visit(name, value)` for each entry of an object whose keys are names of the user's choice.
template <typename Visit>
void for_each_entry(Json table, const Visit& visit) {
  if (!table.is(JsonType::object)) expected(table, "an object of names and their definitions");
  for (const Json entry : table) {
    if (entry.key().text() != kExtras) visit(entry.key().text(), entry);
  }
}

template <typename Keys>
struct Record {
  Keys keys{};

  template <typename T>
  void read_into(Json json, T& value) const {
    expect_object(json, keys.noun());
    for (const Json member : json) read_member(member.key().text(), member, value);
    if constexpr (requires { Keys::kRequired; }) {
      for (const std::string_view name : Keys::kRequired) require_key(json, name, keys.noun());
    }
    if constexpr (requires { keys.finish(json, value); }) keys.finish(json, value);
  }

  template <typename T>
  void read_into(Json json, std::optional<T>& value) const {
    read_into(json, value.emplace());
  }

  template <typename T>
  void read_member(std::string_view wanted, Json member, T& value) const {
    bool known = false;
    auto key = [&](std::string_view name, auto part, const auto& form, const char* /*description*/) {
      if (!same_key(name, wanted)) return;
      known = true;
      read_value(form, member, std::invoke(part, value));
    };
    keys.list(key);
    if (!known && wanted != kExtras) fail_on_unknown_key(member.key(), keys.noun(), names());
  }

  std::vector<std::string> names() const {
    std::vector<std::string> result;
    auto key = [&](std::string_view name, const auto&... /*rest*/) { result.emplace_back(name); };
    keys.list(key);
    return result;
  }

  JsonObject schema(SchemaDefinitions& definitions) const {
    JsonObject properties;
    auto key = [&](std::string_view name, auto /*part*/, const auto& form, const char* description) {
      if (name != kExtras) properties.add(name, form.schema(definitions).add("description", description));
    };
    keys.list(key);
    properties.add(kExtras, JsonObject{{"description", "Your own data. Picks return an object's or a sprite's."}});
    JsonObject result{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
    if constexpr (requires { Keys::kRequired; }) {
      result.add("required", std::vector<std::string_view>(Keys::kRequired.begin(), Keys::kRequired.end()));
    }
    return result;
  }
};

/// A record that `true` gives its defaults and `false` leaves out.
template <typename Keys>
struct Switch : Record<Keys> {
  template <typename T>
  void read_into(Json json, std::optional<T>& value) const {
    if (!json.is(JsonType::object) && !json.is(JsonType::boolean)) fail_on_switch(json, this->names());
    if (json.is(JsonType::boolean) && !Flag::read(json)) return value.reset();
    if (!value) value.emplace();
    if (json.is(JsonType::object)) Record<Keys>::read_into(json, *value);
  }
  JsonObject schema(SchemaDefinitions& definitions) const {
    return any_of_schemas({Flag::schema(definitions), Record<Keys>::schema(definitions)});
  }
};

}  // namespace tessera::form
