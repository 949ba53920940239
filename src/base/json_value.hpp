// Values to be written as JSON, nested as they will stand in the text:
//
//   JsonObject{{"x", 3}, {"tags", tags}, {"hits", json_array(hits, hit_json)}}.text()
//
// nlohmann/json holds and writes them. It is slow to compile, so this header shows only its name.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <glm/detail/qualifier.hpp>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// The constructors convert implicitly, so that values can be listed.
class JsonValue {
 public:
  JsonValue(std::nullptr_t = nullptr);
  template <std::same_as<bool> T>
  JsonValue(T value) : JsonValue(boolean(value)) {}
  template <std::signed_integral T>
  JsonValue(T value) : JsonValue(integer(int64_t{value})) {}
  template <std::unsigned_integral T>
    requires(!std::same_as<T, bool>)
  JsonValue(T value) : JsonValue(integer(uint64_t{value})) {}
  /// It gets only the digits that its type needs, and no ".0". It is null if it is not finite.
  JsonValue(float value);
  JsonValue(double value);
  /// Bytes that aren't UTF-8 are read as Windows-1252.
  JsonValue(std::string_view value);
  JsonValue(const std::string& value) : JsonValue(std::string_view(value)) {}
  JsonValue(const char* value) : JsonValue(std::string_view(value)) {}

  template <typename T>
  JsonValue(const std::optional<T>& value) : JsonValue(value ? JsonValue(*value) : JsonValue()) {}
  template <typename T>
  JsonValue(const std::vector<T>& values) : JsonValue(array(values.size())) {
    for (const T& value : values) append(JsonValue(value));
  }
  template <glm::length_t N, typename T, glm::qualifier Q>
  JsonValue(const glm::vec<N, T, Q>& value) : JsonValue(array(N)) {
    for (glm::length_t i = 0; i < N; ++i) append(JsonValue(value[i]));
  }

  JsonValue(const JsonValue& other);
  JsonValue(JsonValue&& other) noexcept;
  JsonValue& operator=(JsonValue other) noexcept;
  ~JsonValue();

  /// On one line, and with all that could steer a terminal escaped.
  std::string text() const;

 protected:
  /// These start empty, with room for `capacity` items.
  static JsonValue array(size_t capacity);
  static JsonValue object(size_t capacity);
  void append(JsonValue&& item);
  void append(std::string_view key, JsonValue&& member);

 private:
  static JsonValue boolean(bool value);
  static JsonValue integer(int64_t value);
  static JsonValue integer(uint64_t value);
  template <typename T>
  static JsonValue holding(T&& value);

  std::unique_ptr<nlohmann::ordered_json> value_;
};

class JsonArray : public JsonValue {
 public:
  JsonArray(std::initializer_list<JsonValue> items = {});
  JsonArray& add(JsonValue item);
};

/// For a list in braces, whose elements are constant. Its value is moved out all the same, or each level of nesting
/// would copy all that is below it.
struct JsonMember {
  std::string_view key;
  mutable JsonValue value;
};

/// Members keep the order in which they are added, and no two may have one key.
class JsonObject : public JsonValue {
 public:
  JsonObject(std::initializer_list<JsonMember> members = {});
  JsonObject& add(std::string_view key, JsonValue member);

  /// `text()` with one more member, whose value is JSON text already and keeps its spelling. That is for a user's own
  /// data, whose numbers may have more digits than any type of the library's.
  std::string text_with(std::string_view key, std::string_view json) const;
};

/// The array of `convert(item)` for each of `items`.
template <typename Range, typename Convert>
JsonArray json_array(const Range& items, const Convert& convert) {
  JsonArray array;
  for (const auto& item : items) array.add(convert(item));
  return array;
}

}  // namespace tessera
