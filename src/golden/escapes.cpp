#include "golden/escapes.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/text.hpp"

namespace tessera {
namespace {

bool is_plain(char c) {
  return (lower_case(c) >= 'a' && lower_case(c) <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == '_' ||
         c == '/';
}

std::string with_hex_escapes(std::string_view text, std::string_view prefix) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (is_plain(c)) {
      escaped += c;
    } else {
      escaped.append(prefix).append({kDigits[byte >> 4], kDigits[byte & 15]});
    }
  }
  return escaped;
}

}  // namespace

std::string markup_text(std::string_view text) {
  const std::string shown = printable(text);
  std::string markup;
  for (std::string_view rest = shown; !rest.empty();) {
    switch (const char32_t character = take_character(rest)) {
      case '&': markup += "&amp;"; break;
      case '<': markup += "&lt;"; break;
      case '>': markup += "&gt;"; break;
      case '"': markup += "&quot;"; break;
      case '\'': markup += "&#39;"; break;
      // XML has no way at all to write these two.
      case 0xFFFE: markup += "\\ufffe"; break;
      case 0xFFFF: markup += "\\uffff"; break;
      default: append_utf8(markup, character);
    }
  }
  return markup;
}

std::string url_path(std::string_view path) { return with_hex_escapes(path, "%"); }

std::string from_url_path(std::string_view url) {
  std::string path;
  while (!url.empty()) {
    uint8_t byte = 0;
    const bool is_escape = url.size() >= 3 && url[0] == '%' &&
                           std::from_chars(url.data() + 1, url.data() + 3, byte, 16).ptr == url.data() + 3;
    path += is_escape ? static_cast<char>(byte) : url[0];
    url.remove_prefix(is_escape ? 3 : 1);
  }
  return path;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) bits |= uint32_t{static_cast<uint8_t>(group[i])} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[(bits >> (18 - 6 * i)) & 63] : '=';
  }
  return text;
}

std::string literal_glob(std::string_view text) {
  std::string glob;
  for (const char c : text) glob += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string{c};
  return glob;
}

std::string shell_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  if (printable(text) != text) return "$'" + with_hex_escapes(text, "\\x") + "'";
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string{c};
  return word + "'";
}

}  // namespace tessera
