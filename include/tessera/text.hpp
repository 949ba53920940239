// Fonts, and the ways to place a sprite and its text.
#pragma once

#include <memory>
#include <string_view>

namespace tessera {

/// Immutable; any number of sprites and threads share one.
struct Font;

/// From the bytes of a TrueType file. Throws Error if they are not one.
std::shared_ptr<const Font> make_font(std::string_view bytes);

enum class Align { left, center, right };

/// Nine points of a rectangle, row by row.
enum class Anchor { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

}  // namespace tessera
