// PBM, PGM and PPM, binary and text. stb_image ignores their maximum value and swaps the bytes of 16-bit samples.
#include <algorithm>
#include <charconv>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

void skip_pnm_space(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\v\f"), text.size()));
    if (text.empty()) fail_image_cut_short();
    if (!text.starts_with('#')) return;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

uint32_t take_pnm_number(std::string_view& text) {
  skip_pnm_space(text);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) fail_image_damaged("a number was expected");
  text.remove_prefix(end - text.data());
  return number;
}

// One character of white space ends it.
void end_pnm_header(std::string_view& text) {
  if (text.empty()) fail_image_cut_short();
  text.remove_prefix(1);
}

// A 1 is black. As text, the digits need no spaces between them.
SampleGrid decode_pbm(std::string_view rest, uint32_t width, uint32_t height, bool is_text) {
  end_pnm_header(rest);
  check_image_size(width, height, rest, 8);
  const size_t row_bytes = (width + 7) / 8;
  if (height * row_bytes > rest.size()) fail_image_cut_short();
  const auto take_digit = [&rest] {
    skip_pnm_space(rest);
    const auto digit = static_cast<uint32_t>(rest[0] - '0');
    if (digit > 1) fail_image_damaged("a 0 or a 1 was expected");
    rest.remove_prefix(1);
    return digit;
  };
  SampleGrid grid = SampleGrid::allocate(static_cast<int>(width), static_cast<int>(height), 1, SampleType::uint8);
  const auto* const bits = reinterpret_cast<const uint8_t*>(rest.data());
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      grid.row(y)[x] = (is_text ? take_digit() : packed_sample(bits + y * row_bytes, x, 1)) == 0 ? 255 : 0;
    }
  }
  return grid;
}

}  // namespace

ImageSize measure_pnm(std::string_view bytes) {
  bytes.remove_prefix(2);
  const uint32_t width = take_pnm_number(bytes);
  return {width, take_pnm_number(bytes)};
}

SampleGrid decode_pnm(std::string_view bytes) {
  const char kind = bytes[1];
  const bool is_text = kind <= '3';
  const int channels = kind == '3' || kind == '6' ? 3 : 1;
  std::string_view rest = bytes.substr(2);
  const uint32_t width = take_pnm_number(rest);
  const uint32_t height = take_pnm_number(rest);
  if (kind == '1' || kind == '4') return decode_pbm(rest, width, height, is_text);
  const uint32_t white = take_pnm_number(rest);
  if (white < 1 || white > 65535) fail_image_damaged("its maximum value is " + std::to_string(white));
  end_pnm_header(rest);
  const size_t sample_bytes = white < 256 ? 1 : 2;
  check_image_size(width, height, rest, 1.0 / channels);

  // Any scale but 255 is stretched to 16 bits, which keeps all of its steps even.
  SampleGrid grid = SampleGrid::allocate(static_cast<int>(width), static_cast<int>(height), channels,
                                         white == 255 ? SampleType::uint8 : SampleType::uint16_big_endian);
  uint8_t* out = grid.samples;
  for (size_t i = 0; i < size_t{width} * height * channels; ++i) {
    uint32_t value = is_text ? take_pnm_number(rest) : big_endian_at(rest, i * sample_bytes, sample_bytes);
    if (value > white) fail_image_damaged("a sample is above its maximum value");
    if (white != 255) {
      value = (value * 65535 + white / 2) / white;
      *out++ = static_cast<uint8_t>(value >> 8);
    }
    *out++ = static_cast<uint8_t>(value);
  }
  return grid;
}

}  // namespace tessera
