#include "loaders/vertex_colors.hpp"

#include <algorithm>

#include "image/srgb.hpp"

namespace tessera {
namespace {

float decode_vertex_channel(float value, float scale, ColorSpace space) {
  if (!(value > 0)) return 0;
  if (value >= scale) return 1;
  if (space == ColorSpace::linear) return value / scale;
  const auto code = static_cast<size_t>(value);
  if (scale == 255 && static_cast<float>(code) == value) return kLinearFromSrgb8[code];
  return static_cast<float>(linear_from_srgb(static_cast<double>(value) / scale));
}

}  // namespace

float color_scale_of(std::span<const glm::vec4> colors) {
  // Not just above 1, which filtering a scan's colours can overshoot.
  const auto is_large = [](const glm::vec4& color) { return color.r >= 2 || color.g >= 2 || color.b >= 2; };
  return std::ranges::any_of(colors, is_large) ? 255 : 1;
}

float guess_color_scale(std::span<const glm::vec4> colors, ModelSource& source) {
  const float scale = color_scale_of(colors);
  if (scale > 1)
    source.warn({{.file = source.path().string()}, "vertex colours go above 1, so they are read as 0..255"});
  return scale;
}

void decode_vertex_colors(std::span<glm::vec4> colors, float scale, ColorSpace space) {
  for (glm::vec4& color : colors) {
    if (color == kNoVertexColor) color = glm::vec4(scale);
    color = {decode_vertex_channel(color.r, scale, space), decode_vertex_channel(color.g, scale, space),
             decode_vertex_channel(color.b, scale, space), 1};
  }
}

bool is_one_color(std::span<const glm::vec4> colors) {
  return std::ranges::all_of(colors, [&](const glm::vec4& color) { return color == colors[0]; });
}

}  // namespace tessera
