// Writing JSON, by nesting values as they will stand in the text:
//
//   JsonObject{{"x", 3}, {"tags", tags}, {"hits", json_array(hits, hit_json)}}.text()
#pragma once

#include <concepts>
#include <cstddef>
#include <glm/detail/qualifier.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tessera {

/// The text of one JSON value, on one line. The constructors convert implicitly, so that values can be listed.
class JsonText {
 public:
  JsonText(std::nullptr_t = nullptr) : text_("null") {}
  template <std::same_as<bool> T>
  JsonText(T value) : text_(value ? "true" : "false") {}
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  JsonText(T value) : text_(std::to_string(value)) {}
  /// The fewest digits that read back as `value`; null if it is not finite.
  JsonText(float value);
  JsonText(double value);
  /// Bytes that aren't UTF-8 are read as Windows-1252, and all that could steer a terminal is escaped.
  JsonText(std::string_view value);
  JsonText(const std::string& value) : JsonText(std::string_view(value)) {}
  JsonText(const char* value) : JsonText(std::string_view(value)) {}

  template <typename T>
  JsonText(const std::optional<T>& value) : JsonText(value ? JsonText(*value) : JsonText()) {}
  template <typename T>
  JsonText(const std::vector<T>& values) : text_("[]") {
    for (const T& value : values) append(JsonText(value).text());
  }
  template <glm::length_t N, typename T, glm::qualifier Q>
  JsonText(const glm::vec<N, T, Q>& value) : text_("[]") {
    for (glm::length_t i = 0; i < N; ++i) append(JsonText(value[i]).text());
  }

  /// `text` must be JSON already.
  static JsonText verbatim(std::string text);

  const std::string& text() const { return text_; }

 protected:
  /// Adds an item to the array or object that the text is.
  void append(std::string_view item);

 private:
  std::string text_;
};

class JsonArray : public JsonText {
 public:
  JsonArray(std::initializer_list<JsonText> values = {});
  JsonArray& add(const JsonText& value);
};

/// Members keep the order in which they are added.
class JsonObject : public JsonText {
 public:
  JsonObject(std::initializer_list<std::pair<std::string_view, JsonText>> members = {});
  JsonObject& add(std::string_view key, const JsonText& value);
};

/// The array of `convert(item)` for each of `items`.
template <typename Range, typename Convert>
JsonArray json_array(const Range& items, const Convert& convert) {
  JsonArray array;
  for (const auto& item : items) array.add(convert(item));
  return array;
}

}  // namespace tessera
