#include "scene/texts.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "assets/typesetting.hpp"
#include "base/text.hpp"

namespace tessera::form {
namespace {

/// Such as `"é" (U+00E9)`.
std::string character_name(char32_t character) {
  std::string text;
  append_utf8(text, character);
  std::string digits;
  for (char32_t rest = character; rest > 0 || digits.size() < 4; rest /= 16)
    digits.insert(0, 1, "0123456789ABCDEF"[rest % 16]);
  return quoted(text) + " (U+" + digits + ")";
}

}  // namespace

void TextReader::use_font(Json name, std::shared_ptr<const Font>& font) {
  AssetSlots<Font>*& slots = fonts_[{&name.document(), name.text()}];
  if (slots == nullptr) {
    slots = &loads_.add<Font>(name, [file = sources_.find(name)](AssetCache& assets, const AssetRequest& request) {
      return assets.font(file, request);
    });
  }
  slots->push_back(&font);
}

void TextReader::warn_of_missing_characters() const {
  constexpr size_t kMostNamed = 5;
  for (const auto& [text, sprite] : texts_) {
    const std::vector<char32_t> missing = missing_characters(text.text(), font_or_built_in(sprite->font));
    if (missing.empty()) continue;
    std::string names;
    for (const char32_t character : std::span(missing).first(std::min(missing.size(), kMostNamed)))
      names += (names.empty() ? "" : ", ") + character_name(character);
    if (missing.size() > kMostNamed) names += " and " + std::to_string(missing.size() - kMostNamed) + " more";
    sources_.warn(text.diagnostic(std::string(sprite->font ? "the font" : "the built-in font") + " has no glyph for " +
                                  names + ", so a box is drawn; choose another \"font\""));
  }
}

}  // namespace tessera::form
