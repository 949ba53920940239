// Text -> lines of glyphs -> one texture of their coverage.
#pragma once

#include <glm/vec2.hpp>
#include <map>
#include <memory>
#include <string_view>
#include <tuple>
#include <vector>

#include "assets/font.hpp"
#include "tessera/texture.hpp"

namespace tessera {

/// Glyphs from left to right and lines from the top down, in pixels.
struct TextBlock {
  struct Glyph {
    int index;
    double x;  ///< From the start of its line.
  };
  struct Line {
    std::vector<Glyph> glyphs;
    double width = 0;
  };

  const Font* font = nullptr;
  float font_size = 0;
  std::vector<Line> lines;
  double margin = 0;  ///< At each end of a line.
  double ascent = 0, line_height = 0;
  glm::dvec2 size{0};  ///< With the margins. Like the three above, it is whole.
};

TextBlock set_text(std::string_view text, const Font& font, float font_size);

/// Those of `text` that `font` has no glyph for, each once, in order.
std::vector<char32_t> missing_characters(std::string_view text, const Font& font);

/// A glyph's pixels, and where its pen is in the picture.
struct PlacedGlyph {
  const GlyphBitmap* bitmap;
  glm::ivec2 pen;
};

/// Draws each glyph once for each size and each quarter of a pixel that it starts at.
class GlyphCache {
 public:
  /// The glyphs that touch `clip`, for a block of this `width` whose top left is at `corner`. They last as long as the
  /// cache.
  std::vector<PlacedGlyph> place(const TextBlock& block, Align align, const glm::dvec2& corner, double width,
                                 const Rect& clip);

 private:
  std::map<std::tuple<const Font*, float, int, int>, GlyphBitmap> bitmaps_;
};

/// The box around them, with a clear pixel on each side.
Rect box_around(const std::vector<PlacedGlyph>& glyphs);

/// White, with their coverage of the pixels of `area` as alpha. It has no mipmaps.
std::shared_ptr<const TextureImage> coverage_texture(const std::vector<PlacedGlyph>& glyphs, const Rect& area);

}  // namespace tessera
