#include "base/glob.hpp"

#include <optional>

#include "base/text.hpp"

namespace tessera {
namespace {

bool glob_set_holds(std::string_view members, char32_t character) {
  while (!members.empty()) {
    const char32_t first = take_character(members);
    char32_t last = first;
    if (members.size() > 1 && members[0] == '-') {
      members.remove_prefix(1);
      last = take_character(members);
    }
    if (character >= first && character <= last) return true;
  }
  return false;
}

// Removes the first element of `pattern`, which is not a star, and tells whether it matches `character`.
bool take_glob_element(std::string_view& pattern, char32_t character) {
  const char32_t element = take_character(pattern);
  if (element != '[') return element == '?' || element == character;
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  const size_t begin = negated ? 1 : 0;
  const size_t end = pattern.find(']', begin + 1);
  if (end == std::string_view::npos) return character == '[';
  const bool held = glob_set_holds(pattern.substr(begin, end - begin), character);
  pattern.remove_prefix(end + 1);
  return held != negated;
}

}  // namespace

// On a mismatch only the latest star takes more text: whatever an earlier one could take, it can take too.
bool glob_matches(std::string_view pattern, std::string_view text) {
  if (pattern == text) return true;
  std::optional<std::string_view> after_star;
  std::string_view past_star_text;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = pattern;
      past_star_text = text;
    } else if (pattern.empty() || !take_glob_element(pattern, take_character(text))) {
      if (!after_star) return false;
      take_character(past_star_text);
      pattern = *after_star;
      text = past_star_text;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace tessera
