#include "scene/json_parser.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/huge_vector.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool continues_word(char c) {
  const char lower = lower_case(c);
  return is_decimal_digit(c) || (lower >= 'a' && lower <= 'z') || c == '_' || c == '.' || c == '+' || c == '-';
}

/// The remedy for something that is often typed where JSON has no place for it.
std::string_view syntax_advice(std::string_view found) {
  if (found == "'" || found == "“" || found == "”" || found == "‘" || found == "’") {
    return "; strings take straight double quotes";
  }
  if (found == "#") return "; a comment starts with //, and a colour needs double quotes";
  if (found == "\u00A0") return "; that is a no-break space";
  const std::string word = lower_case(found);
  if (word == "true" || word == "false" || word == "null" || word == "none") {
    return "; true, false and null are written in lower case";
  }
  if (word.ends_with("nan") || word.ends_with("inf") || word.ends_with("infinity")) return "; numbers must be finite";
  if (found[0] == '+' || found[0] == '-' || found[0] == '.' || is_decimal_digit(found[0])) {
    return "; numbers are written as 7, -0.5 or 1e-3";
  }
  return continues_word(found[0]) ? "; keys and strings need double quotes" : "";
}

/// Recursive descent. The NUL that ends a std::string stops every scan, so none of them counts bytes.
class JsonParser {
 public:
  JsonParser(JsonDocument& document, size_t offset)
      : document_(document), begin_(document.text.c_str()), end_(begin_ + document.text.size()), at_(begin_ + offset) {}

  std::vector<JsonNode> parse(int depth) {
    constexpr size_t kUsualBytesPerNode = 4;
    if (document_.text.size() > std::numeric_limits<uint32_t>::max()) fail("the text is past the limit of 4 GiB");
    reserve_on_huge_pages(nodes_, static_cast<size_t>(end_ - at_) / kUsualBytesPerNode + 1);
    skip_space();
    if (at_ == end_) fail("the file is empty; the smallest scene is {}");
    value(depth);
    skip_space();
    if (at_ != end_) expected("the end of the file");
    return std::move(nodes_);
  }

 private:
  [[noreturn]] void fail(std::string message) const {
    Diagnostic fault = document_.diagnostic(at_ - begin_, "", std::move(message));
    throw Error(std::move(fault.place), std::move(fault.message));
  }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string start = "expected " + std::string(what) + ", found ";
    if (at_ == end_) fail(start + "the end of the file");
    std::string_view rest(at_, end_);
    take_character(rest);
    const std::string_view found(at_, continues_word(*at_) ? std::find_if_not(at_, end_, continues_word) : rest.data());
    fail(start + quoted(found) + std::string(syntax_advice(found)));
  }

  void add(JsonType type, const char* start, size_t size, bool escaped = false) {
    nodes_.push_back({static_cast<uint32_t>(start - begin_), static_cast<uint32_t>(size), 1, type, escaped});
  }

  void skip_space() {
    for (;;) {
      while (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t') ++at_;
      if (*at_ != '/' || !skip_comment()) return;
    }
  }

  bool skip_comment() {
    if (at_[1] == '/') {
      at_ += std::strcspn(at_, "\r\n");
    } else if (at_[1] == '*') {
      const size_t close = std::string_view(at_, end_).find("*/", 2);
      if (close == std::string_view::npos) fail("this comment is never closed with */");
      at_ += close + 2;
    } else {
      return false;
    }
    return true;
  }

  void value(int depth) {
    switch (*at_) {
      case '{': return container(JsonType::object, '}', depth + 1);
      case '[': return container(JsonType::array, ']', depth + 1);
      case '"': return string();
      case 't': return literal("true", JsonType::boolean);
      case 'f': return literal("false", JsonType::boolean);
      case 'n': return literal("null", JsonType::null);
      default: return number();
    }
  }

  void container(JsonType type, char closer, int depth) {
    if (depth > kMaxJsonDepth) fail("nested deeper than the limit of " + std::to_string(kMaxJsonDepth) + " levels");
    const size_t index = nodes_.size();
    add(type, at_++, 0);
    uint32_t count = 0;
    for (skip_space(); *at_ != closer; ++count) {
      if (type == JsonType::object) key();
      value(depth);
      separator(closer);
    }
    ++at_;
    nodes_[index].size = count;
    nodes_[index].span = static_cast<uint32_t>(nodes_.size() - index);
  }

  void key() {
    if (*at_ != '"') expected("a key or }");
    string();
    skip_space();
    if (*at_ != ':') expected("a colon after the key");
    ++at_;
    skip_space();
  }

  void separator(char closer) {
    const char* const after_value = at_;
    skip_space();
    if (*at_ == ',') {
      ++at_;
      skip_space();
    } else if (*at_ == '"' || *at_ == '{' || *at_ == '[' || *at_ == '-' || is_decimal_digit(*at_)) {
      at_ = after_value;
      fail("a comma is missing here");
    } else if (*at_ != closer) {
      expected(std::string("a comma or ") + closer);
    }
  }

  void literal(std::string_view word, JsonType type) {
    if (!std::string_view(at_, end_).starts_with(word) || continues_word(at_[word.size()])) expected("a value");
    add(type, at_, word.size());
    at_ += word.size();
  }

  void number() {
    const char* next = at_;
    const auto digits = [&] {
      if (!is_decimal_digit(*next)) expected("a value");
      while (is_decimal_digit(*next)) ++next;
    };
    if (*next == '-') ++next;
    if (*next == '0') {
      ++next;
    } else {
      digits();
    }
    if (*next == '.') {
      ++next;
      digits();
    }
    if (*next == 'e' || *next == 'E') {
      next += next[1] == '+' || next[1] == '-' ? 2 : 1;
      digits();
    }
    if (continues_word(*next)) expected("a value");
    add(JsonType::number, at_, next - at_);
    at_ = next;
  }

  std::string_view plain_characters() {
    const char* const start = at_;
    const char* next = start;
    while (*next != '"' && *next != '\\' && static_cast<uint8_t>(*next) >= ' ') ++next;
    at_ = next;
    return {start, next};
  }

  void string() {
    const char* const quote = at_++;
    const std::string_view plain = plain_characters();
    if (*at_ == '"') {
      add(JsonType::string, quote, plain.size());
    } else {
      add(JsonType::string, quote, document_.decoded.size(), true);
      document_.decoded.push_back(rest_of_string(std::string(plain), quote));
    }
    ++at_;
  }

  std::string rest_of_string(std::string text, const char* quote) {
    while (*at_ == '\\') {
      append_utf8(text, escape());
      text += plain_characters();
    }
    if (at_ == end_ || *at_ == '\n' || *at_ == '\r') {
      at_ = quote;
      fail("this string is not closed with \" on its line");
    }
    if (*at_ != '"') fail("a string may not hold the control character " + quoted({at_, 1}) + " unescaped");
    return text;
  }

  char32_t escape() {
    constexpr std::string_view kLetters = "\"\\/bfnrt";
    constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
    if (const size_t index = kLetters.find(at_[1]); index != std::string_view::npos) {
      at_ += 2;
      return kMeanings[index];
    }
    const std::optional<char32_t> unit = code_unit();
    if (!unit) fail(R"(this backslash starts no escape; in a path, write / or \\)");
    at_ += kCodeUnitBytes;
    const std::optional<char32_t> low = code_unit();
    if (*unit >> 10 != 0xD800 >> 10 || !low || *low >> 10 != 0xDC00 >> 10) return *unit;
    at_ += kCodeUnitBytes;
    return 0x10000 + ((*unit & 0x3FF) << 10 | (*low & 0x3FF));
  }

  /// The value of the \uXXXX that comes next, if one does.
  std::optional<char32_t> code_unit() const {
    if (end_ - at_ < kCodeUnitBytes || at_[0] != '\\' || at_[1] != 'u') return std::nullopt;
    uint32_t unit = 0;
    if (std::from_chars(at_ + 2, at_ + kCodeUnitBytes, unit, 16).ptr != at_ + kCodeUnitBytes) return std::nullopt;
    return unit;
  }

  static constexpr int kCodeUnitBytes = 6;

  JsonDocument& document_;
  const char* const begin_;
  const char* const end_;
  const char* at_;
  std::vector<JsonNode> nodes_;
};

[[noreturn]] void fail_on_repeated_key(Json key, Json first) {
  const int line = first.place().line;
  key.fail("the key " + key.shown() + " is repeated" + (line > 0 ? " from line " + std::to_string(line) : ""));
}

void refuse_repeats_in_object(Json object) {
  constexpr size_t kFewKeys = 24;
  if (object.size() <= kFewKeys) {
    // A Bloom filter of one word spares most keys the search.
    uint64_t filter = 0;
    for (const Json member : object) {
      const std::string_view name = member.key().text();
      const uint64_t bit = uint64_t{1} << (name.empty() ? 0 : (name.size() * 7 + static_cast<uint8_t>(name[0])) % 64);
      const Json first = (filter & bit) != 0 ? object.find(name) : member;
      if (first.node() != member.node()) fail_on_repeated_key(member.key(), first.key());
      filter |= bit;
    }
    return;
  }
  std::unordered_map<std::string_view, Json> seen(object.size());
  for (const Json member : object) {
    const auto [first, is_new] = seen.emplace(member.key().text(), member.key());
    if (!is_new) fail_on_repeated_key(member.key(), first->second);
  }
}

}  // namespace

void parse_json(JsonDocument& document) {
  document.nodes = parse_json_value(document, 0, 0);
  refuse_repeated_keys(document.root());
}

std::vector<JsonNode> parse_json_value(JsonDocument& document, size_t offset, int depth) {
  return JsonParser(document, offset).parse(depth);
}

void refuse_repeated_keys(Json value) {
  for (uint32_t i = 0; i < value.node()->span; ++i) {
    const Json part(&value.document(), value.node() + i);
    if (part.is(JsonType::object)) refuse_repeats_in_object(part);
  }
}

}  // namespace tessera
