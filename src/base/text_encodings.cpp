// The part of base/text.hpp that turns bytes into text. utfcpp does the converting. What is left here is what no
// library that can be linked statically offers: telling the encoding, and reading stray bytes as Windows-1252.
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "base/text.hpp"

namespace tessera {
namespace {

constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kLongestUtf8Sequence = 4;

constexpr bool is_high_surrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
constexpr bool is_low_surrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

char32_t from_windows_1252(uint8_t byte) {
  constexpr std::u16string_view kFrom0x80 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  return byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

size_t valid_prefix(std::string_view bytes) { return utf8::find_invalid(bytes.begin(), bytes.end()) - bytes.begin(); }

// As `valid_prefix`. Models run to hundreds of megabytes of ASCII, which this passes over a block at a time.
size_t long_valid_prefix(std::string_view bytes) {
  std::array<uint64_t, 4> block{};
  for (size_t at = 0;;) {
    for (; bytes.size() - at > sizeof block; at += sizeof block) {
      std::memcpy(block.data(), bytes.data() + at, sizeof block);
      if (((block[0] | block[1] | block[2] | block[3]) & 0x8080808080808080) != 0) break;
    }
    const size_t valid = valid_prefix(bytes.substr(at, sizeof block));
    if (valid == 0) return at;
    at += valid;
  }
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

// A surrogate without its partner is replaced, where the library would refuse the whole text.
std::string decode_wide(std::string_view bytes, const WideEncoding& encoding) {
  const size_t count = bytes.size() / encoding.unit_bytes;
  std::string text;
  text.reserve(count);
  for (size_t i = encoding.unit(bytes, 0) == kByteOrderMark ? 1 : 0; i < count; ++i) {
    const char32_t unit = encoding.unit(bytes, i);
    if (is_high_surrogate(unit) && i + 1 < count && is_low_surrogate(encoding.unit(bytes, i + 1))) {
      const std::array pair = {unit, encoding.unit(bytes, ++i)};
      utf8::utf16to8(pair.begin(), pair.end(), std::back_inserter(text));
    } else {
      append_utf8(text, unit);
    }
  }
  return text;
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
  if (long_valid_prefix(bytes) == bytes.size()) return bytes;
  return storage = repaired_utf8(bytes);
}

std::string repaired_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() + bytes.size() / 16);
  while (!bytes.empty()) {
    const size_t valid = long_valid_prefix(bytes);
    text += bytes.substr(0, valid);
    bytes.remove_prefix(valid);
    if (!bytes.empty()) append_utf8(text, take_character(bytes));
  }
  return text;
}

char32_t take_character(std::string_view& text) {
  assert(!text.empty());
  const char* next = text.data();
  const bool is_utf8 = valid_prefix(text.substr(0, kLongestUtf8Sequence)) > 0;
  const char32_t character = is_utf8 ? utf8::unchecked::next(next) : from_windows_1252(static_cast<uint8_t>(*next++));
  text.remove_prefix(next - text.data());
  return character;
}

void append_utf8(std::string& text, char32_t character) {
  const bool is_character = character <= 0x10FFFF && !is_high_surrogate(character) && !is_low_surrogate(character);
  utf8::unchecked::append(is_character ? character : kReplacementCharacter, std::back_inserter(text));
}

}  // namespace tessera
