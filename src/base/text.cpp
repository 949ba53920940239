#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace tessera {
namespace {

// The C0 and C1 controls, the line and paragraph separators, and the marks that change the direction of text.
bool upsets_terminal(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

void append_printable(std::string& text, char32_t character) {
  switch (character) {
    case '\n': text += "\\n"; return;
    case '\r': text += "\\r"; return;
    case '\t': text += "\\t"; return;
    default: break;
  }
  if (!upsets_terminal(character)) return append_utf8(text, character);
  text += "\\u";
  for (int shift = 12; shift >= 0; shift -= 4) text += "0123456789abcdef"[character >> shift & 15];
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_case(c);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_case(x) == lower_case(y); });
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kWhiteSpace = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; }) - text.begin();
    shown += text.substr(0, plain);
    text.remove_prefix(plain);
    if (!text.empty()) append_printable(shown, take_character(text));
  }
  return shown;
}

std::string Quoter::operator()(std::string_view text) const {
  constexpr size_t kLongest = 300;
  std::string shown = "\"";
  while (!text.empty() && shown.size() <= kLongest) append_printable(shown, take_character(text));
  return shown + (text.empty() ? "\"" : "...\"");
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

std::string quoted_list(std::span<const std::string> names, std::string_view conjunction, size_t limit) {
  const size_t count = std::min(names.size(), limit + 1);
  std::string list;
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) list += i + 1 < count ? ", " : " " + std::string(conjunction) + " ";
    list += i < limit ? quoted(names[i]) : std::to_string(names.size() - limit) + " more";
  }
  return list;
}

// The optimal string alignment distance: Levenshtein's, with a swap of neighbours as one more kind of edit.
std::optional<size_t> spelling_distance(std::string_view word, std::string_view candidate) {
  constexpr size_t kLongestCompared = 128;
  const size_t longer = std::max(word.size(), candidate.size());
  const size_t allowed = std::clamp<size_t>((longer + 1) / 3, 1, 4);
  if (longer > kLongestCompared || longer - std::min(word.size(), candidate.size()) > allowed) return std::nullopt;

  const std::string a = lower_case(word), b = lower_case(candidate);
  std::array<std::array<size_t, kLongestCompared + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto &above = rows[(i + 2) % 3], &two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  const size_t distance = rows[a.size() % 3][b.size()];
  if (distance > allowed || distance == longer) return std::nullopt;
  return distance;
}

}  // namespace tessera
