// The forms that values take in a scene file.
//
// A form has `read(json)`, which returns the value or throws Error, and `schema(definitions)`, which says the same in
// JSON Schema. One that must know where its value will live has `read_into(json, value)` in place of `read`.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/ranges.hpp"
#include "model/slips.hpp"
#include "scene/json.hpp"
#include "scene/schema.hpp"
#include "tessera/color.hpp"

namespace tessera::form {

class Describer;

/// Says that `json` should have been `what`.
[[noreturn]] void expected(Json json, std::string_view what);
/// Fails at the key of `json` that the slip blames, if there is a slip.
void refuse(Json json, const std::optional<Slip>& slip);
/// Fails unless `json` is a list of `count` things; `plural` names them.
void expect_list(Json json, size_t count, std::string_view plural);
/// Ends a message about a word that is none of `known` with the nearest of them, or else lists them as `the_known`.
std::string suggestion(std::string_view word, const std::vector<std::string>& known, std::string_view the_known);

template <typename T>
std::vector<std::string> keys_of(const std::map<std::string, T>& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

template <typename Form, typename T>
void read_value(const Form& form, Json json, T& value) {
  if constexpr (requires { form.read_into(json, value); }) {
    form.read_into(json, value);
  } else {
    value = static_cast<T>(form.read(json));
  }
}

struct Flag {
  static bool read(Json json);
  static JsonObject schema(SchemaDefinitions& definitions);
};

struct Text {
  bool may_be_empty = false;

  std::string_view read(Json json) const;
  JsonObject schema(SchemaDefinitions& definitions) const;
};

/// A path, which is kept with its place.
struct FileName {
  static Json read(Json json) {
    Text{}.read(json);
    return json;
  }
  static JsonObject schema(SchemaDefinitions& definitions) { return Text{}.schema(definitions); }
};

/// Within a rule's written range.
struct Number {
  Rule rule{};

  double read(Json json) const;
  JsonObject schema(SchemaDefinitions& definitions) const;
};

/// The same for a rule whose range is closed and fits an int. 160.0 counts as whole.
struct Whole {
  Rule rule;

  int read(Json json) const;
  JsonObject schema(SchemaDefinitions& definitions) const;
};

template <int N, typename Component = Number>
struct Vector {
  Component component{};

  auto read(Json json) const {
    expect_list(json, N, "numbers");
    glm::vec<N, decltype(component.read(json))> vector{};
    int axis = 0;
    for (const Json item : json) vector[axis++] = component.read(item);
    return vector;
  }
  JsonObject schema(SchemaDefinitions& definitions) const { return list_schema(component.schema(definitions), N, N); }
};

/// A vector, or one number that stands for all of its components.
template <int N>
struct Factors {
  static glm::vec<N, double> read(Json json) {
    if (json.is(JsonType::number)) return glm::vec<N, double>(Number{}.read(json));
    if (!json.is(JsonType::array)) expected(json, "a number or a list of " + std::to_string(N) + " numbers");
    return Vector<N>{}.read(json);
  }
  static JsonObject schema(SchemaDefinitions& definitions) {
    return any_of_schemas({Number{}.schema(definitions), Vector<N>{}.schema(definitions)});
  }
};

/// A vector that is not zero.
struct Direction : Vector<3> {
  glm::dvec3 read(Json json) const;
};

struct Colour {
  static Color read(Json json);
  static JsonObject schema(SchemaDefinitions& definitions);
};

/// The index of the word that `json` spells in any letter case.
size_t read_word(Json json, std::span<const std::string_view> words);
JsonObject words_schema(std::span<const std::string_view> words);

/// A word for each value of an enumeration, in the enumeration's order.
template <typename Enum>
struct Choice {
  std::span<const std::string_view> words;

  Enum read(Json json) const { return static_cast<Enum>(read_word(json, words)); }
  JsonObject schema(SchemaDefinitions& /*definitions*/) const { return words_schema(words); }
};

/// Its items are read where they will stay.
template <typename Item>
struct List {
  Item item{};
  size_t most = SIZE_MAX;

  template <typename T>
  void read_into(Json json, std::vector<T>& values) const {
    if (!json.is(JsonType::array)) expected(json, "a list");
    if (json.size() > most) expected(json, "a list of at most " + std::to_string(most));
    values.clear();
    values.resize(json.size());
    auto value = values.begin();
    for (const Json each : json) read_value(item, each, *value++);
  }
  JsonObject schema(SchemaDefinitions& definitions) const { return list_schema(item.schema(definitions), 0, most); }
};

/// Also takes null, which empties the value.
template <typename Form>
struct OrNull {
  Form form{};

  template <typename T>
  void read_into(Json json, T& value) const {
    if (json.is(JsonType::null)) {
      value = T{};
    } else {
      read_value(form, json, value);
    }
  }
  JsonObject schema(SchemaDefinitions& definitions) const {
    return any_of_schemas({form.schema(definitions), schema_of_type("null")});
  }
};

/// Keeps the value unread, for when more is known.
template <typename Form>
struct Later {
  Form form{};

  static Json read(Json json) { return json; }
  JsonObject schema(SchemaDefinitions& definitions) const { return form.schema(definitions); }
};

/// Passes over a value that other code looks up for itself.
template <typename Form>
struct Elsewhere {
  Form form{};

  static void read_into(Json /*json*/, const auto& /*value*/) {}
  JsonObject schema(SchemaDefinitions& definitions) const { return form.schema(definitions); }
};

}  // namespace tessera::form
