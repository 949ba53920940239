#include "loaders/polypaint.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "loaders/model_text.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

using PolypaintLines = std::span<const PolypaintLine* const>;

size_t count_colors(PolypaintLines lines) {
  size_t count = 0;
  for (const PolypaintLine* line : lines) count += line->colors.size();
  return count;
}

void paint_vertices(PolypaintLines lines, glm::vec4* vertex) {
  for (const PolypaintLine* line : lines) {
    for (const uint32_t color : line->colors) *vertex++ = {color >> 16 & 255, color >> 8 & 255, color & 255, 1};
  }
}

// Where only some objects are painted, each block of lines follows its own vertices. Empty if one has too many colours.
std::vector<glm::vec4> colors_of_vertices(PolypaintLines lines, size_t vertex_count) {
  std::vector<glm::vec4> colors(vertex_count, kNoVertexColor);
  if (count_colors(lines) == vertex_count) {
    paint_vertices(lines, colors.data());
    return colors;
  }
  for (size_t painted = 0; !lines.empty();) {
    const size_t end = lines[0]->vertices_before;
    const auto is_in_block = [end](const PolypaintLine* line) { return line->vertices_before == end; };
    const PolypaintLines block(lines.begin(), std::ranges::find_if_not(lines, is_in_block));
    if (count_colors(block) > end - std::exchange(painted, end)) return {};
    paint_vertices(block, colors.data() + (end - count_colors(block)));
    lines = lines.subspan(block.size());
  }
  return colors;
}

}  // namespace

std::vector<uint32_t> parse_polypaint(std::string_view digits) {
  constexpr size_t kDigits = 8;
  std::vector<uint32_t> colors;
  for (; !(digits = without_blank_ends(digits)).empty(); digits.remove_prefix(kDigits)) {
    if (digits.size() < kDigits) return {};
    const char* const end = digits.data() + kDigits;
    if (std::from_chars(digits.data(), end, colors.emplace_back(), 16).ptr != end) return {};
  }
  return colors;
}

void apply_polypaint(PolypaintLines lines, ModelSource& source, MeshData& data) {
  if (lines.empty() || !data.colors.values.empty()) return;
  const auto advise = [&](const PolypaintLine* line, const std::string& reason) {
    source.warn(advisory({.file = source.path().string(), .line = line->line},
                         "the vertex colours in #MRGB comments are not drawn: " + reason));
  };
  const auto broken = std::ranges::find_if(lines, [](const PolypaintLine* line) { return line->colors.empty(); });
  if (broken != lines.end()) return advise(*broken, "each must be eight hexadecimal digits");
  std::vector<glm::vec4> colors = colors_of_vertices(lines, data.positions.size());
  if (colors.empty()) return advise(lines[0], "there are more of them than vertices");
  decode_vertex_colors(colors, 255, source.color_space());
  if (is_one_color(colors) && colors[0] == glm::vec4(1)) return;
  // The texture is usually made from these colours, and with both the paint would count twice.
  const auto is_textured = [](const NamedMaterial& named) { return static_cast<bool>(named.material.texture); };
  if (!data.uvs.values.empty() && std::ranges::any_of(data.materials, is_textured)) {
    return advise(lines[0], "the model's texture takes their place");
  }
  data.colors.values = std::move(colors);
}

}  // namespace tessera
