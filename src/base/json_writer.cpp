#include "base/json_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace tessera {
namespace {

template <typename Real>
std::string json_number(Real value) {
  if (!std::isfinite(value)) return "null";
  if (value == 0) return "0";  // Of either sign.
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string json_string(std::string_view value) {
  std::string escaped;
  for (const char c : value) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  // The escapes that `printable` writes are JSON's.
  return '"' + printable(escaped) + '"';
}

}  // namespace

JsonText::JsonText(float value) : text_(json_number(value)) {}
JsonText::JsonText(double value) : text_(json_number(value)) {}
JsonText::JsonText(std::string_view value) : text_(json_string(value)) {}

JsonText JsonText::verbatim(std::string text) {
  JsonText value;
  value.text_ = std::move(text);
  return value;
}

void JsonText::append(std::string_view item) {
  const char closing = text_.back();
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_ += item;
  text_ += closing;
}

JsonArray::JsonArray(std::initializer_list<JsonText> values) : JsonText(verbatim("[]")) {
  for (const JsonText& value : values) add(value);
}

JsonArray& JsonArray::add(const JsonText& value) {
  append(value.text());
  return *this;
}

JsonObject::JsonObject(std::initializer_list<std::pair<std::string_view, JsonText>> members)
    : JsonText(verbatim("{}")) {
  for (const auto& [key, value] : members) add(key, value);
}

JsonObject& JsonObject::add(std::string_view key, const JsonText& value) {
  append(json_string(key) + ':' + value.text());
  return *this;
}

}  // namespace tessera
