#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>

namespace tessera {
namespace {

constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";

constexpr bool is_scalar_value(char32_t c) { return c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF); }

char32_t from_windows_1252(uint8_t byte) {
  constexpr std::u16string_view kFrom0x80 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  return byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

struct Utf8Sequence {
  char32_t character = 0;
  size_t length = 0;  // 0 if the bytes are not UTF-8.
};

Utf8Sequence first_sequence(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
  if (lead < 0xC0 || lead > 0xF4 || text.size() < length) return {};
  char32_t character = lead & (0x7FU >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if ((byte & 0xC0) != 0x80) return {};
    character = character << 6 | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  if (character < kLeastOfLength[length] || !is_scalar_value(character)) return {};
  return {character, length};
}

// Models run to hundreds of megabytes of ASCII, so this takes that a block at a time.
size_t valid_utf8_length(std::string_view text) {
  size_t at = 0;
  while (at < text.size()) {
    for (std::array<uint64_t, 4> block{}; text.size() - at > sizeof block; at += sizeof block) {
      std::memcpy(block.data(), text.data() + at, sizeof block);
      if (((block[0] | block[1] | block[2] | block[3]) & 0x8080808080808080) != 0) break;
    }
    const size_t length = first_sequence(text.substr(at)).length;
    if (length == 0) break;
    at += length;
  }
  return at;
}

struct WideEncoding {
  size_t unit_bytes;
  bool big_endian;

  char32_t unit(std::string_view bytes, size_t index) const {
    char32_t value = 0;
    for (size_t i = 0; i < unit_bytes; ++i) {
      value = value << 8 | static_cast<uint8_t>(bytes[index * unit_bytes + (big_endian ? i : unit_bytes - 1 - i)]);
    }
    return value;
  }
};

// Without a mark, wide text gives itself away by starting with mostly ASCII characters.
std::optional<WideEncoding> wide_encoding(std::string_view bytes) {
  constexpr size_t kUnitsSampled = 64;
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    const size_t sampled = std::min(bytes.size() / encoding.unit_bytes, kUnitsSampled);
    if (sampled > 0 && encoding.unit(bytes, 0) == kByteOrderMark) return encoding;
    size_t ascii = 0;
    for (size_t i = 0; i < sampled; ++i) {
      const char32_t unit = encoding.unit(bytes, i);
      ascii += unit >= '\t' && unit <= '~' ? 1 : 0;
    }
    if (2 * ascii > sampled) return encoding;
  }
  return std::nullopt;
}

std::string decode_wide(std::string_view bytes, const WideEncoding& encoding) {
  const size_t count = bytes.size() / encoding.unit_bytes;
  std::string text;
  text.reserve(count);
  for (size_t i = encoding.unit(bytes, 0) == kByteOrderMark ? 1 : 0; i < count; ++i) {
    char32_t character = encoding.unit(bytes, i);
    if (character >> 10 == 0xD800 >> 10 && i + 1 < count && encoding.unit(bytes, i + 1) >> 10 == 0xDC00 >> 10) {
      character = 0x10000 + ((character & 0x3FF) << 10 | (encoding.unit(bytes, ++i) & 0x3FF));
    }
    append_utf8(text, character);
  }
  return text;
}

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

std::string to_utf8(std::string_view bytes) {
  std::string storage;
  return std::string(as_utf8(bytes, storage));
}

std::string_view as_utf8(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with(kUtf8ByteOrderMark)) {
    bytes.remove_prefix(kUtf8ByteOrderMark.size());
  } else if (const std::optional<WideEncoding> encoding = wide_encoding(bytes)) {
    return storage = decode_wide(bytes, *encoding);
  }
  size_t valid = valid_utf8_length(bytes);
  if (valid == bytes.size()) return bytes;
  storage.clear();
  storage.reserve(bytes.size() + bytes.size() / 16);
  for (; valid < bytes.size(); valid = valid_utf8_length(bytes)) {
    storage += bytes.substr(0, valid);
    bytes.remove_prefix(valid);
    append_utf8(storage, take_character(bytes));
  }
  return storage += bytes;
}

char32_t take_character(std::string_view& text) {
  Utf8Sequence sequence = first_sequence(text);
  if (sequence.length == 0) sequence = {from_windows_1252(static_cast<uint8_t>(text[0])), 1};
  text.remove_prefix(sequence.length);
  return sequence.character;
}

void append_utf8(std::string& text, char32_t character) {
  if (character < 0x80) return text.push_back(static_cast<char>(character));
  if (!is_scalar_value(character)) character = kReplacementCharacter;
  const int followers = character < 0x800 ? 1 : (character < 0x10000 ? 2 : 3);
  text += static_cast<char>(0xFF80U >> followers | character >> 6 * followers);
  for (int i = followers - 1; i >= 0; --i) text += static_cast<char>(0x80 | (character >> 6 * i & 0x3F));
}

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
  while (!text.empty()) append_printable(shown, take_character(text));
  return shown;
}

std::string Quoter::operator()(std::string_view text) const {
  constexpr size_t kLongest = 300;
  std::string shown = "\"";
  while (!text.empty() && shown.size() <= kLongest) append_printable(shown, take_character(text));
  return shown + (text.empty() ? "\"" : "...\"");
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
