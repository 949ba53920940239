#include "assets/typesetting.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <set>

#include "assets/texture_builder.hpp"
#include "base/rect.hpp"
#include "base/text.hpp"

namespace tessera {
namespace {

constexpr double kMarginInEms = 0.2, kTabInEms = 2;
constexpr int kPenSteps = 4;

bool is_layout_character(char32_t character) { return character == '\n' || character == '\r' || character == '\t'; }

Rect box_of(const PlacedGlyph& glyph) {
  const Rect& box = glyph.bitmap->box;
  return {glyph.pen.x + box.x, glyph.pen.y + box.y, box.width, box.height};
}

}  // namespace

TextBlock set_text(std::string_view text, const Font& font, float font_size) {
  TextBlock block{.font = &font,
                  .font_size = font_size,
                  .lines = std::vector<TextBlock::Line>(1),
                  .margin = std::round(kMarginInEms * font_size),
                  .ascent = std::round(font.ascent() * font_size),
                  .line_height = std::ceil(font.line_height() * font_size)};
  double pen = 0;  // In ems.
  int previous = 0;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const int glyph = is_layout_character(character) ? 0 : font.glyph_of(character);
    if (character == '\t') {
      pen = (std::floor(pen / kTabInEms) + 1) * kTabInEms;
    } else if (!is_layout_character(character)) {
      if (previous != 0) pen += font.kerning(previous, glyph);
      block.lines.back().glyphs.push_back({glyph, pen * font_size});
      pen += font.advance(glyph);
    } else if (character == '\n' || !text.starts_with('\n')) {
      block.lines.emplace_back();
      pen = 0;
    }
    previous = glyph;
    block.lines.back().width = pen * font_size;
  }
  const double widest = std::ranges::max_element(block.lines, {}, &TextBlock::Line::width)->width;
  block.size = {std::ceil(std::max(widest, 0.0)) + 2 * block.margin,
                block.line_height * static_cast<double>(block.lines.size())};
  return block;
}

std::vector<char32_t> missing_characters(std::string_view text, const Font& font) {
  std::vector<char32_t> missing;
  std::set<char32_t> listed;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (!is_layout_character(character) && font.glyph_of(character) == 0 && listed.insert(character).second)
      missing.push_back(character);
  }
  return missing;
}

std::vector<PlacedGlyph> GlyphCache::place(const TextBlock& block, Align align, const glm::dvec2& corner, double width,
                                           const Rect& clip) {
  const double reach = Font::kReach * block.font_size + 2;
  const auto is_near = [reach](double at, int first, int count) {
    return at > first - reach && at < first + count + reach;
  };
  std::vector<PlacedGlyph> placed;
  double next_baseline = std::floor(corner.y + 0.5) + block.ascent;
  for (const TextBlock::Line& line : block.lines) {
    const double baseline = next_baseline;
    next_baseline += block.line_height;
    if (!is_near(baseline, clip.y, clip.height)) continue;
    const double spare = width - 2 * block.margin - line.width;
    const double start = std::floor(corner.x + block.margin + spare * static_cast<int>(align) / 2 + 0.5);
    for (const TextBlock::Glyph& glyph : line.glyphs) {
      const double x = start + std::round(glyph.x * kPenSteps) / kPenSteps;
      if (!is_near(x, clip.x, clip.width)) continue;
      const auto step = static_cast<int>((x - std::floor(x)) * kPenSteps);
      const auto [known, is_new] = bitmaps_.try_emplace({block.font, block.font_size, glyph.index, step});
      if (is_new) known->second = block.font->draw(glyph.index, block.font_size, static_cast<float>(step) / kPenSteps);
      const PlacedGlyph candidate{&known->second, glm::ivec2(std::floor(x), baseline)};
      if (!is_empty(intersection(box_of(candidate), clip))) placed.push_back(candidate);
    }
  }
  return placed;
}

Rect box_around(const std::vector<PlacedGlyph>& glyphs) {
  if (glyphs.empty()) return {};
  glm::ivec2 low(std::numeric_limits<int>::max());
  glm::ivec2 high(std::numeric_limits<int>::min());
  for (const PlacedGlyph& glyph : glyphs) {
    const Rect box = box_of(glyph);
    low = glm::min(low, {box.x - 1, box.y - 1});
    high = glm::max(high, {box.x + box.width + 1, box.y + box.height + 1});
  }
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

std::shared_ptr<const TextureImage> coverage_texture(const std::vector<PlacedGlyph>& glyphs, const Rect& area) {
  assert(!is_empty(area));
  const std::shared_ptr<TextureImage> image = lay_out_texture({area.width, area.height}, {});
  image->level_count = 1;
  image->width.fill(area.width);
  image->height.fill(area.height);
  image->offset.fill(0);
  image->texels = Buffer<Texel>(BorderedGrid{nullptr, area.width, area.height}.size());
  std::fill_n(image->texels.data(), image->texels.size(), Texel{kTexelOne, kTexelOne, kTexelOne, 0});
  const BorderedGrid grid = level_grid(*image, 0);
  for (const PlacedGlyph& glyph : glyphs) {
    const Rect box = box_of(glyph);
    const Rect shown = intersection(box, area);
    for (int y = shown.y; y < shown.y + shown.height; ++y) {
      const uint8_t* const coverage = &glyph.bitmap->coverage[static_cast<size_t>(y - box.y) * box.width];
      Texel* const row = grid.row(area.y + area.height - 1 - y);
      for (int x = shown.x; x < shown.x + shown.width; ++x) {
        int16_t& alpha = row[x - area.x].a;
        alpha = static_cast<int16_t>(std::min(alpha + coverage[x - box.x] * kTexelOne / UINT8_MAX, kTexelOne));
      }
    }
  }
  return image;
}

}  // namespace tessera
