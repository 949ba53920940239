#include "base/json_value.hpp"

#include <array>
#include <cassert>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.hpp"

namespace tessera {
namespace {

using nlohmann::ordered_json;

// The library has only doubles, and would write 0.1f as 0.10000000149011612.
double with_shortest_digits(float value) {
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  double widened = value;
  std::from_chars(digits.data(), end, widened);
  return widened;
}

// From here on the library writes an exponent, and below it a whole double gets a ".0".
constexpr double kLeastWithExponent = 1e15;

bool is_small_whole(double value) { return std::abs(value) < kLeastWithExponent && value == std::floor(value); }

}  // namespace

template <typename T>
JsonValue JsonValue::holding(T&& value) {
  JsonValue result;
  *result.value_ = std::forward<T>(value);
  return result;
}

JsonValue JsonValue::boolean(bool value) { return holding(value); }
JsonValue JsonValue::integer(int64_t value) { return holding(value); }
JsonValue JsonValue::integer(uint64_t value) { return holding(value); }

JsonValue JsonValue::array(size_t capacity) {
  ordered_json::array_t items;
  items.reserve(capacity);
  return holding(std::move(items));
}

JsonValue JsonValue::object(size_t capacity) {
  JsonValue result = holding(ordered_json::object());
  result.value_->get_ref<ordered_json::object_t&>().reserve(capacity);
  return result;
}

JsonValue::JsonValue(std::nullptr_t) : value_(std::make_unique<ordered_json>()) {}
JsonValue::JsonValue(float value) : JsonValue(with_shortest_digits(value)) {}
JsonValue::JsonValue(double value)
    : JsonValue(is_small_whole(value) ? integer(static_cast<int64_t>(value)) : holding(value)) {}
JsonValue::JsonValue(std::string_view value) : JsonValue(holding(repaired_utf8(value))) {}

JsonValue::JsonValue(const JsonValue& other) : value_(std::make_unique<ordered_json>(*other.value_)) {}
JsonValue::JsonValue(JsonValue&& other) noexcept = default;
JsonValue::~JsonValue() = default;

JsonValue& JsonValue::operator=(JsonValue other) noexcept {
  value_ = std::move(other.value_);
  return *this;
}

// What `printable` escapes can stand only in a string, and its escapes are JSON's.
std::string JsonValue::text() const { return printable(value_->dump()); }

void JsonValue::append(JsonValue&& item) {
  assert(value_->is_array());
  value_->push_back(std::move(*item.value_));
}

void JsonValue::append(std::string_view key, JsonValue&& member) {
  assert(value_->is_object() && !value_->contains(std::string(key)));
  value_->get_ref<ordered_json::object_t&>().emplace_back(repaired_utf8(key), std::move(*member.value_));
}

JsonArray::JsonArray(std::initializer_list<JsonValue> items) : JsonValue(array(items.size())) {
  for (const JsonValue& item : items) add(item);
}

JsonArray& JsonArray::add(JsonValue item) {
  append(std::move(item));
  return *this;
}

JsonObject::JsonObject(std::initializer_list<JsonMember> members) : JsonValue(object(members.size())) {
  for (const JsonMember& member : members) append(member.key, std::move(member.value));
}

JsonObject& JsonObject::add(std::string_view key, JsonValue member) {
  append(key, std::move(member));
  return *this;
}

std::string JsonObject::text_with(std::string_view key, std::string_view json) const {
  std::string result = text();
  result.pop_back();
  if (result.size() > 1) result += ',';
  return result.append(JsonValue(key).text()).append(":").append(json).append("}");
}

}  // namespace tessera
