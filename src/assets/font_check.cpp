// The layout is that of the OpenType specification, version 1.9.
#include "assets/font_check.hpp"

#include <cstdint>
#include <string>
#include <vector>

#include "tessera/error.hpp"

namespace tessera {
namespace {

class FontChecker {
 public:
  explicit FontChecker(std::string_view bytes) : bytes_(bytes) {}

  void run() {
    if (bytes_.starts_with("wOF")) throw Error("this is a web font (WOFF); convert it to TrueType (.ttf)");
    if (bytes_.starts_with("ttcf")) start_ = number(12, 4);
    require(start_ <= bytes_.size() && bytes_.size() < INT32_MAX - kFontPadding, "its header");
    const std::string_view kind = bytes_.substr(start_, 4);
    if (kind == "OTTO") throw Error("this font has PostScript outlines; convert it to TrueType (.ttf)");
    if (kind != std::string_view("\0\1\0\0", 4) && kind != "true") throw Error("this is not a TrueType font");
    require(start_ == 0 || number(4, 4) == 0x10000 || number(4, 4) == 0x20000, "its header");
    require(start_ == 0 || (number(8, 4) > 0 && number(8, 4) <= INT32_MAX), "its header");

    for (const char* tag : {"hhea", "hmtx"}) table(tag);
    table("kern", false);
    require(number(table("hhea") + 34, 2) > 0, "the count of its advances");
    const size_t head = table("head");
    require(number(head + 18, 2) >= 16, "the size of its em");
    require(number(head + 50, 2) <= 1, "the format of its index");
    long_index_ = number(head + 50, 2) == 1;
    index_ = table("loca");
    outlines_ = table("glyf");
    check_character_maps(table("cmap"));
    pieces_.resize(number(table("maxp") + 4, 2));
    require(!pieces_.empty(), "the count of its glyphs");
    for (size_t glyph = 0; glyph < pieces_.size(); ++glyph) count_pieces(glyph, 0);
  }

 private:
  static constexpr int kMostNesting = 16;
  static constexpr size_t kMostPieces = 256;

  static void require(bool sound, const std::string& what) {
    if (!sound) throw Error("the font is damaged or cut short: " + what + " is not valid");
  }

  size_t number(size_t offset, size_t size) const {
    if (offset + size > bytes_.size()) throw Error("the font is damaged or cut short: it refers to bytes past its end");
    size_t value = 0;
    for (const char byte : bytes_.substr(offset, size)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  }

  /// Its offset.
  size_t table(const std::string& tag, bool required = true) const {
    for (size_t i = 0, count = number(start_ + 4, 2); i < count; ++i) {
      const size_t entry = start_ + 12 + 16 * i;
      const size_t offset = number(entry + 8, 4);
      if (bytes_.substr(entry, 4) != tag) continue;
      require(offset > 0 && offset + number(entry + 12, 4) <= bytes_.size(), "its table \"" + tag + "\"");
      return offset;
    }
    if (required) throw Error("the font has no table \"" + tag + "\", which TrueType outlines need");
    return 0;
  }

  void check_character_maps(size_t maps) const {
    for (size_t i = 0, count = number(maps + 2, 2); i < count; ++i) {
      const size_t map = maps + number(maps + 8 + 8 * i, 4);
      const size_t format = number(map, 2);
      if (format != 12 && format != 13) continue;
      require(map + 16 + 12 * number(map + 12, 4) <= bytes_.size(), "its table of characters");
    }
  }

  size_t outline_of(size_t glyph) const {
    return outlines_ + (long_index_ ? number(index_ + 4 * glyph, 4) : 2 * number(index_ + 2 * glyph, 2));
  }

  /// A composite glyph is made of others.
  size_t count_pieces(size_t glyph, int nesting) {
    constexpr size_t kWordArguments = 0x1, kScale = 0x8, kMore = 0x20, kTwoScales = 0x40, kMatrix = 0x80;
    const auto require_here = [glyph](bool sound) {
      if (!sound) require(false, "glyph " + std::to_string(glyph));
    };
    require_here(glyph < pieces_.size() && nesting <= kMostNesting);
    if (pieces_[glyph] > 0) return pieces_[glyph];
    size_t at = outline_of(glyph);
    if (at == outline_of(glyph + 1) || number(at, 2) <= INT16_MAX) return pieces_[glyph] = 1;
    size_t pieces = 1;
    at += 10;
    for (size_t flags = kMore; (flags & kMore) != 0;) {
      flags = number(at, 2);
      require_here((flags & 0x2) != 0);  // A piece that is placed by matching points would be misread.
      pieces += count_pieces(number(at + 2, 2), nesting + 1);
      require_here(pieces <= kMostPieces);
      at += (flags & kWordArguments) != 0 ? 8 : 6;
      at += (flags & kScale) != 0 ? 2 : (flags & kTwoScales) != 0 ? 4 : (flags & kMatrix) != 0 ? 8 : 0;
    }
    return pieces_[glyph] = pieces;
  }

  std::string_view bytes_;
  size_t start_ = 0, index_ = 0, outlines_ = 0;
  bool long_index_ = false;
  std::vector<size_t> pieces_;  ///< By glyph; 0 until it is known.
};

}  // namespace

void check_truetype(std::string_view bytes) { FontChecker(bytes).run(); }

}  // namespace tessera
