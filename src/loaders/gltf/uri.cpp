#include "loaders/gltf/uri.hpp"

#include <array>
#include <charconv>
#include <cstdint>

#include "base/text.hpp"

namespace tessera::gltf {
namespace {

constexpr uint8_t kNotBase64 = 0xff;

constexpr std::array<uint8_t, 256> kBase64Values = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<uint8_t, 256> values{};
  values.fill(kNotBase64);
  for (size_t i = 0; i < kDigits.size(); ++i) values[static_cast<uint8_t>(kDigits[i])] = static_cast<uint8_t>(i);
  return values;
}();

std::string decode_base64(std::string_view text, const Place& place) {
  std::string bytes;
  bytes.reserve(text.size() * 3 / 4);
  uint32_t bits = 0;
  int count = 0;
  for (const char& digit : text.substr(0, text.find_last_not_of('=') + 1)) {
    if (digit == '\n' || digit == '\r') continue;
    const uint8_t value = kBase64Values[static_cast<uint8_t>(digit)];
    if (value == kNotBase64) throw Error(place, "the data URI is not valid base64: it has " + quoted({&digit, 1}));
    bits = bits << 6 | value;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

std::string decode_percent_escapes(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* const digits = text.data() + i + 1;
    const bool is_escape =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    bytes += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return bytes;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return equal_ignoring_case(uri.substr(0, 5), "data:"); }

std::string data_of_uri(std::string_view uri, const Place& place) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) throw Error(place, "the data URI has no data");
  const std::string_view data = uri.substr(comma + 1);
  if (!uri.substr(0, comma).ends_with(";base64")) return decode_percent_escapes(data);
  return data.find('%') == data.npos ? decode_base64(data, place) : decode_base64(decode_percent_escapes(data), place);
}

std::string file_of_uri(std::string_view uri, const ModelSource& source, const Place& place) {
  constexpr std::string_view kFileScheme = "file://";
  if (uri.starts_with(kFileScheme)) uri.remove_prefix(kFileScheme.size());
  std::string name = decode_percent_escapes(uri);
  if (name != uri && !source.exists(name, place) && source.exists(uri, place)) name = uri;
  return name;
}

}  // namespace tessera::gltf
