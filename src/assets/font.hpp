// A TrueType font: its measures, and its glyphs as coverage. Lengths are in ems.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tessera/image.hpp"
#include "tessera/text.hpp"

namespace tessera {

struct GlyphBitmap {
  Rect box;                       ///< In pixels from the pen on the baseline, with y downward.
  std::vector<uint8_t> coverage;  ///< Row by row from the top.
};

struct Font {
 public:
  /// No glyph reaches farther than this from its pen. Of one that would, the rest is cut off.
  static constexpr int kReach = 3;

  /// The bytes are trusted, and must outlast it unless they are `storage`'s. Throws Error.
  explicit Font(const unsigned char* bytes, std::vector<unsigned char> storage = {});
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  ~Font();

  /// 0, which most fonts draw as a box, if it lacks the character.
  int glyph_of(char32_t character) const;
  double advance(int glyph) const;
  double kerning(int left, int right) const;
  double ascent() const { return ascent_; }
  double line_height() const { return line_height_; }

  /// `size` is the em in pixels. The pen is `shift`, a fraction of a pixel, to the right of a pixel's corner.
  GlyphBitmap draw(int glyph, float size, float shift) const;

  /// Its file, unless it is the built-in one.
  const std::vector<unsigned char>& bytes() const { return storage_; }
  size_t size_in_bytes() const { return storage_.size(); }

 private:
  struct Tables;

  std::vector<unsigned char> storage_;
  std::unique_ptr<Tables> tables_;
  double em_per_unit_ = 0, ascent_ = 0, line_height_ = 0;
};

/// DejaVu Sans.
const Font& built_in_font();

inline const Font& font_or_built_in(const std::shared_ptr<const Font>& font) { return font ? *font : built_in_font(); }

}  // namespace tessera
