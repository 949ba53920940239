// Text from files and users: decoding it, comparing it, and showing it safely.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Valid UTF-8 without a byte order mark. UTF-16 and UTF-32 are recognised in both byte orders, with or without a mark;
/// in anything else, the bytes that are not UTF-8 are read as Windows-1252.
std::string to_utf8(std::string_view bytes);
/// As `to_utf8`, but the result views `bytes` if they need no conversion, and `storage` otherwise.
std::string_view as_utf8(std::string_view bytes, std::string& storage);
/// `bytes`, with those that are not UTF-8 read as Windows-1252. It is for a name, which has no mark and is never wide.
std::string repaired_utf8(std::string_view bytes);

/// Removes the first character of `text`, which is not empty. A byte that is not UTF-8 is read as Windows-1252.
char32_t take_character(std::string_view& text);
/// A number that is no character gives U+FFFD.
void append_utf8(std::string& text, char32_t character);

/// These know only the ASCII letters, so no locale can change their results.
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Without ASCII white space at either end.
std::string_view trimmed(std::string_view text);

/// Safe to show on one line of a terminal: valid UTF-8, with escapes such as `\n` and `\u001b` in place of control
/// characters and of those that reorder text.
std::string printable(std::string_view text);

struct Quoter {
  std::string operator()(std::string_view text) const;
};
/// `quoted(text)` is printable, in double quotes, and cut short if it is very long. It is an object because a function
/// of this name would lose to std::quoted in argument-dependent lookup.
inline constexpr Quoter quoted;

/// The fewest digits that read back as `number`, or else the `format` that std::to_chars is given.
template <typename Number, typename... Format>
std::string number_text(Number number, Format... format) {
  std::array<char, 400> digits{};  // Any double fits, even without an exponent.
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format...).ptr};
}

/// "1 scene", "2 scenes".
std::string counted(uint64_t count, std::string_view noun);

std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

/// `"a", "b" and "c"`; past `limit` names, `"a", "b" and 7 more`.
std::string quoted_list(std::span<const std::string> names, std::string_view conjunction = "and", size_t limit = 20);

/// How many characters must be added, dropped, replaced or swapped to turn `word` into `candidate`, ignoring case.
/// Absent if that is too many for a slip of the hand.
std::optional<size_t> spelling_distance(std::string_view word, std::string_view candidate);

/// The first of the `candidates`, any range of strings, that `word` is most likely a misspelling of.
template <typename Range>
std::optional<std::string> nearest_spelling(std::string_view word, const Range& candidates) {
  std::optional<std::string> nearest;
  size_t least = std::string::npos;
  for (const auto& candidate : candidates) {
    const size_t distance = spelling_distance(word, candidate).value_or(least);
    if (distance < least) {
      least = distance;
      nearest = std::string(candidate);
    }
  }
  return nearest;
}

/// `; did you mean "raster"?` to end a message with, or nothing if no candidate is near.
template <typename Range>
std::string did_you_mean(std::string_view word, const Range& candidates) {
  const std::optional<std::string> nearest = nearest_spelling(word, candidates);
  return nearest ? "; did you mean " + quoted(*nearest) + "?" : "";
}

}  // namespace tessera
