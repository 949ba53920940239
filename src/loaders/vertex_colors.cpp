#include "loaders/vertex_colors.hpp"

#include <algorithm>

#include "image/srgb.hpp"

namespace tessera {
namespace {

float decode_vertex_channel(float value, float scale) {
  if (!(value > 0)) return 0;
  if (value >= scale) return 1;
  const auto code = static_cast<size_t>(value);
  if (scale == 255 && static_cast<float>(code) == value) return kLinearFromSrgb8[code];
  return static_cast<float>(linear_from_srgb(static_cast<double>(value) / scale));
}

}  // namespace

float guess_color_scale(std::span<const glm::vec4> colors, ModelSource& source) {
  // Not just above 1, which filtering a scan's colours can overshoot.
  const auto is_large = [](const glm::vec4& color) { return color.r >= 2 || color.g >= 2 || color.b >= 2; };
  if (std::none_of(colors.begin(), colors.end(), is_large)) return 1;
  source.warn({{.file = source.path().string()}, "vertex colours go above 1, so they are read as 0..255"});
  return 255;
}

void decode_vertex_colors(std::span<glm::vec4> colors, float scale) {
  for (glm::vec4& color : colors) {
    if (color == kNoVertexColor) color = glm::vec4(scale);
    color = {decode_vertex_channel(color.r, scale), decode_vertex_channel(color.g, scale),
             decode_vertex_channel(color.b, scale), 1};
  }
}

}  // namespace tessera
