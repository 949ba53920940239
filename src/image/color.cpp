#include "tessera/color.hpp"

#include <charconv>

#include "image/srgb.hpp"

namespace tessera {

Color srgb(double red, double green, double blue) {
  return {linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue)};
}

std::optional<Color> parse_color(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 4 && text.size() != 7)) return std::nullopt;
  const size_t digits = text.size() / 3;
  Color color;
  for (int channel = 0; channel < 3; ++channel) {
    const char* const first = text.data() + 1 + channel * digits;
    unsigned code = 0;
    if (std::from_chars(first, first + digits, code, 16).ptr != first + digits) return std::nullopt;
    color[channel] = kLinearFromSrgb8[digits == 1 ? code * 0x11 : code];
  }
  return color;
}

}  // namespace tessera
