#include "assets/font.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "assets/font_check.hpp"
#include "base/rect.hpp"
#include "tessera/error.hpp"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
// It asserts things of the file, and may look one point past the end of an outline.
#define STBTT_assert(condition) ((void)0)
#define STBTT_malloc(size, user) std::calloc((size) + 64, 1)
#define STBTT_free(memory, user) std::free(memory)
// Only its distance fields, which are not used, need the inexact parts of libm.
#define STBTT_sqrt(x) std::sqrt(static_cast<double>(x))
#define STBTT_pow(x, y) (x)
#define STBTT_cos(x) (x)
#define STBTT_acos(x) (x)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_truetype.h>
#pragma GCC diagnostic pop

namespace tessera {

struct Font::Tables : stbtt_fontinfo {};

Font::Font(const unsigned char* bytes, std::vector<unsigned char> storage)
    : storage_(std::move(storage)), tables_(std::make_unique<Tables>()) {
  if (stbtt_InitFont(tables_.get(), bytes, stbtt_GetFontOffsetForIndex(bytes, 0)) == 0) {
    throw Error("the font has no table of Unicode characters");
  }
  tables_->gpos = 0;  // Its offsets are not checked, so kerning comes from the table "kern" alone.
  int ascent = 0;
  int descent = 0;
  int gap = 0;
  stbtt_GetFontVMetrics(tables_.get(), &ascent, &descent, &gap);
  em_per_unit_ = stbtt_ScaleForMappingEmToPixels(tables_.get(), 1);
  ascent_ = ascent * em_per_unit_;
  line_height_ = std::max(ascent - descent + gap, 0) * em_per_unit_;
}

Font::~Font() = default;

int Font::glyph_of(char32_t character) const {
  const int glyph = stbtt_FindGlyphIndex(tables_.get(), static_cast<int>(character));
  return glyph > 0 && glyph < tables_->numGlyphs ? glyph : 0;
}

double Font::advance(int glyph) const {
  int units = 0;
  stbtt_GetGlyphHMetrics(tables_.get(), glyph, &units, nullptr);
  return units * em_per_unit_;
}

double Font::kerning(int left, int right) const {
  return stbtt_GetGlyphKernAdvance(tables_.get(), left, right) * em_per_unit_;
}

GlyphBitmap Font::draw(int glyph, float size, float shift) const {
  const auto scale = static_cast<float>(size * em_per_unit_);
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  stbtt_GetGlyphBitmapBoxSubpixel(tables_.get(), glyph, scale, scale, shift, 0, &left, &top, &right, &bottom);
  const auto reach = static_cast<int>(std::ceil(kReach * size));
  GlyphBitmap bitmap{intersection({left, top, right - left, bottom - top}, {-reach, -reach, 2 * reach, 2 * reach})};
  const Rect& box = bitmap.box;
  if (is_empty(box)) return bitmap;
  bitmap.coverage.resize(static_cast<size_t>(box.width) * box.height);
  stbtt__bitmap target{box.width, box.height, box.width, bitmap.coverage.data()};
  stbtt_vertex* outline = nullptr;
  const int count = stbtt_GetGlyphShape(tables_.get(), glyph, &outline);
  constexpr float kFlatness = 0.1F;  // How far, in pixels, straight pieces may stray from a curve.
  stbtt_Rasterize(&target, kFlatness, outline, count, scale, scale, shift, 0, box.x, box.y, 1, nullptr);
  stbtt_FreeShape(tables_.get(), outline);
  return bitmap;
}

std::shared_ptr<const Font> make_font(std::string_view bytes) {
  check_truetype(bytes);
  std::vector<unsigned char> storage(bytes.size() + kFontPadding);
  std::ranges::copy(bytes, storage.begin());
  const unsigned char* const start = storage.data();
  return std::make_shared<Font>(start, std::move(storage));
}

}  // namespace tessera
