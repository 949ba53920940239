#include "assets/font.hpp"

// TESSERA_FONT is the file's path. As read-only data it costs nothing until a glyph is read.
asm(".pushsection .rodata\n"
    ".balign 16\n"
    ".globl tessera_font_file\n"
    ".hidden tessera_font_file\n"
    "tessera_font_file:\n"
    ".incbin \"" TESSERA_FONT
    "\"\n"
    ".popsection\n");

extern "C" [[gnu::visibility("hidden")]] const unsigned char tessera_font_file[];

namespace tessera {

const Font& built_in_font() {
  static const Font font(tessera_font_file);
  return font;
}

}  // namespace tessera
