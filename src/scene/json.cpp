#include "scene/json.hpp"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <functional>
#include <limits>
#include <utility>

#include "base/json_value.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

bool is_container(Json value) { return value.is(JsonType::array) || value.is(JsonType::object); }

/// Whether a number that no double can hold is too large rather than too small.
bool overflows(std::string_view number) {
  const size_t mark = std::min(number.find_first_of("eE"), number.size());
  const size_t point = std::min(number.find('.'), mark);
  double exponent = 0;
  for (const char c : number.substr(mark)) {
    if (c >= '0' && c <= '9') exponent = exponent * 10 + (c - '0');
  }
  if (number.find('-', mark) != std::string_view::npos) exponent = -exponent;
  return exponent + static_cast<double>(point) > static_cast<double>(number.find_first_of("123456789"));
}

std::string pointer_from(Json outer, const JsonNode* target) {
  size_t index = 0;
  for (const Json inner : outer) {
    if (target < inner.node()) break;
    if (target < inner.node() + inner.node()->span) {
      const std::string token = outer.is(JsonType::array) ? std::to_string(index) : pointer_token(inner.key().text());
      return "/" + token + pointer_from(inner, target);
    }
    ++index;
  }
  return "";
}

/// Lines end with LF, CR LF or a lone CR, and columns count characters.
void set_line_and_column(Place& place, std::string_view text, size_t offset) {
  place.line = place.column = 1;
  for (size_t i = 0; i < offset; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
      ++place.line;
      place.column = 1;
    } else if ((static_cast<uint8_t>(text[i]) & 0xC0) != 0x80) {
      ++place.column;
    }
  }
}

}  // namespace

std::string pointer_token(std::string_view key) {
  std::string token;
  for (const char c : printable(key)) {
    if (c == '~' || c == '/') {
      token += c == '~' ? "~0" : "~1";
    } else {
      token += c;
    }
  }
  return token;
}

double Json::number() const {
  assert(is(JsonType::number));
  const std::string_view digits = text();
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc{}) return value;
  const double magnitude = overflows(digits) ? std::numeric_limits<double>::infinity() : 0;
  return digits.starts_with('-') ? -magnitude : magnitude;
}

Json Json::find(std::string_view name) const {
  if (!is(JsonType::object)) return {};
  for (const Json member : *this) {
    if (same_key(member.key().text(), name)) return member;
  }
  return {};
}

std::string Json::compact() const {
  if (is(JsonType::string)) return JsonValue(text()).text();
  if (!is_container(*this)) return std::string(text());
  const bool keyed = is(JsonType::object);
  std::string result(1, keyed ? '{' : '[');
  for (const Json inner : *this) {
    if (result.size() > 1) result += ',';
    if (keyed) result += inner.key().compact() + ':';
    result += inner.compact();
  }
  return result + (keyed ? '}' : ']');
}

std::string Json::shown() const {
  constexpr size_t kLongestNumber = 40;
  if (is(JsonType::object)) return "an object";
  if (is(JsonType::array)) return size() == 0 ? "an empty list" : "a list of " + std::to_string(size());
  if (is(JsonType::string)) return quoted(text());
  return std::string(text().substr(0, kLongestNumber)) + (size() > kLongestNumber ? "..." : "");
}

Place Json::place() const { return diagnostic("").place; }

Diagnostic Json::diagnostic(std::string message) const {
  return document_->diagnostic(node_->offset, pointer_from(document_->root(), node_), std::move(message));
}

void Json::fail(std::string message) const {
  Diagnostic fault = diagnostic(std::move(message));
  throw Error(std::move(fault.place), std::move(fault.message));
}

size_t SameJson::operator()(Json value) const {
  constexpr size_t kMultiplier = 0x100000001B3;
  size_t hash = 0;
  for (uint32_t i = 0; i < value.node()->span; ++i) {
    const Json part(&value.document(), value.node() + i);
    hash = hash * kMultiplier + (is_container(part) ? part.size() : std::hash<std::string_view>{}(part.text()));
  }
  return hash;
}

bool SameJson::operator()(Json a, Json b) const {
  if (a.node() == b.node()) return true;
  if (&a.document() != &b.document() || a.node()->span != b.node()->span) return false;
  for (uint32_t i = 0; i < a.node()->span; ++i) {
    const Json x(&a.document(), a.node() + i);
    const Json y(&b.document(), b.node() + i);
    if (!x.is(y.node()->type) || (is_container(x) ? x.size() != y.size() : x.text() != y.text())) return false;
  }
  return true;
}

Diagnostic JsonDocument::diagnostic(size_t offset, std::string pointer, std::string message) const {
  Diagnostic result{{.file = file.string(), .pointer = std::move(pointer)}, std::move(message)};
  const auto later = std::ranges::upper_bound(additions, offset, {}, &Addition::offset);
  if (later != additions.begin()) {
    result.message += " (from " + std::prev(later)->origin + ")";
  } else if (!made_up) {
    set_line_and_column(result.place, text, offset);
  }
  return result;
}

}  // namespace tessera
