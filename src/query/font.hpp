// A bitmap font for labels: printable ASCII, in cells of one size.
#pragma once

namespace tessera {

/// Capitals take the top seven rows, and tails the other two.
inline constexpr int kGlyphWidth = 5, kGlyphHeight = 9;

/// Any other character is an empty box.
bool glyph_has_ink(char32_t character, int x, int y);

}  // namespace tessera
