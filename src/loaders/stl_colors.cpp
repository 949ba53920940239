#include "loaders/stl_colors.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "assets/mesh_check.hpp"
#include "loaders/vertex_colors.hpp"

namespace tessera {
namespace {

// The other fifteen bits are three channels of five.
constexpr uint16_t kStlColorFlag = 0x8000;

struct StlColorRules {
  bool is_red_lowest = false;
  uint16_t flag_of_own_color = kStlColorFlag;
  glm::vec4 common{255, 255, 255, 1};  // For the facets without their own.
  bool has_alpha = false;
};

// VisCAM and SolidView say nothing in the header. Materialise Magics gives a common colour there, and reverses both
// the channels and the flag. MeshLab writes a header like that, always the same, and reverses only the channels.
StlColorRules color_rules_of(std::string_view header) {
  constexpr std::string_view kCommon = "COLOR=", kMeshLab = "COLOR=\x7f\x7f\x7f MATERIAL=";
  if (header.starts_with(kMeshLab)) return {.is_red_lowest = true};
  const size_t at = header.find(kCommon);
  if (at == std::string_view::npos || at + kCommon.size() + 3 > header.size()) return {};
  // Words, as in "COLOR=none".
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  if (std::ranges::count_if(header.substr(at + kCommon.size(), 4), is_letter) == 4) return {};
  const auto channel = [&](size_t i) { return static_cast<uint8_t>(header[at + kCommon.size() + i]); };
  // A zero or a space after the colour is as likely to be padding.
  const uint8_t alpha = at + kCommon.size() + 3 < header.size() ? channel(3) : 0;
  return {.is_red_lowest = true,
          .flag_of_own_color = 0,
          .common = {channel(0), channel(1), channel(2), 1},
          .has_alpha = alpha != 0 && alpha != ' ' && alpha != 255};
}

glm::vec4 facet_color(uint16_t bits, const StlColorRules& rules) {
  if ((bits & kStlColorFlag) != rules.flag_of_own_color) return rules.common;
  const auto channel = [bits](int shift) { return ((bits >> shift & 31) * 255 + 15) / 31; };
  return {channel(rules.is_red_lowest ? 0 : 10), channel(5), channel(rules.is_red_lowest ? 10 : 0), 1};
}

// Zeros, spaces, and what Microsoft's debug builds leave in memory that was never set.
bool is_filler(uint16_t bits) { return bits == 0 || bits == 0x2020 || bits == 0xcccc || bits == 0xcdcd; }

}  // namespace

void color_binary_stl(std::string_view header, std::span<const uint16_t> spare, ModelSource& source, MeshData& data) {
  if (spare.empty()) return;
  const StlColorRules rules = color_rules_of(header);
  if (rules.has_alpha) source.warn(advisory({.file = source.path().string()}, std::string(kColorAlphaAdvisory)));
  if (std::ranges::adjacent_find(spare, std::not_equal_to()) == spare.end()) {
    const glm::vec4 color = is_filler(spare[0]) ? rules.common : facet_color(spare[0], rules);
    return color_facets({color}, 255, {}, source.color_space(), data);
  }
  const auto is_flagged = [](uint16_t bits) { return (bits & kStlColorFlag) != 0; };
  if (rules.flag_of_own_color != 0 && std::ranges::none_of(spare, is_flagged)) {
    return source.warn(
        advisory({.file = source.path().string()},
                 "the facets' spare bytes may be colours, but nothing marks them so; they are not drawn"));
  }

  std::vector<glm::vec4> colors;
  std::vector<uint32_t> choices, number_of_bits(UINT16_MAX + 1);  // From 1.
  choices.reserve(spare.size());
  for (const uint16_t bits : spare) {
    if (number_of_bits[bits] == 0) {
      colors.push_back(facet_color(bits, rules));
      number_of_bits[bits] = static_cast<uint32_t>(colors.size());
    }
    choices.push_back(number_of_bits[bits] - 1);
  }
  color_facets(std::move(colors), 255, choices, source.color_space(), data);
}

void color_facets(std::vector<glm::vec4> colors, float scale, std::span<const uint32_t> choices, ColorSpace space,
                  MeshData& data) {
  decode_vertex_colors(colors, scale, space);
  if (!is_one_color(colors)) {
    data.colors.values = std::move(colors);
    data.colors.indices.reserve(3 * choices.size());
    for (const uint32_t choice : choices) data.colors.indices.insert(data.colors.indices.end(), 3, choice);
  } else if (!colors.empty() && colors[0] != glm::vec4(1)) {
    // As a material, one colour for all gives way to a scene's own material, where vertex colours would tint that.
    data.materials.push_back({"", {.color = Color(colors[0])}});
    spell_out_sections(data);
    for (MeshSection& section : data.sections) section.material = 0;
  }
}

}  // namespace tessera
