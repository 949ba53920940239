// stb_truetype believes every offset in a file, so a user's font is checked before it gets there.
#pragma once

#include <cstddef>
#include <string_view>

namespace tessera {

/// Counts and offsets of 16 bits lead less far than this past the file's end, so that many zeros must follow it.
inline constexpr size_t kFontPadding = size_t{1} << 20;

/// Checks all that may lead farther, and that no glyph is made of itself. Throws Error.
void check_truetype(std::string_view bytes);

}  // namespace tessera
