#include "batch/sheet.hpp"

#include <algorithm>
#include <cassert>

#include "base/text.hpp"
#include "image/srgb.hpp"

namespace tessera {
namespace {

int caption_em(int width) { return std::clamp(width / 18, 10, 40); }

/// Dark on a light background and light on a dark one. An unknown one gets a grey that shows on both.
Color ink_on(const std::optional<Color>& background) {
  constexpr float kMiddleGrey = 0.18F;
  if (!background) return Color(kMiddleGrey);
  return Color(glm::dot(*background, Color(0.2126F, 0.7152F, 0.0722F)) > kMiddleGrey ? 0.03F : 0.75F);
}

void paste(const Image& picture, int left, int top, Image& onto) {
  for (int y = 0; y < picture.height(); ++y) std::copy_n(&picture.at(0, y), picture.width(), &onto.at(left, top + y));
}

}  // namespace

int caption_height(int width) { return 2 * caption_em(width); }

Image with_caption(const Image& picture, const std::string& text, const std::optional<Color>& background,
                   Renderer& renderer) {
  constexpr float kEmsPerCharacter = 0.62F, kLeastEm = 7;
  const int width = picture.width();
  const float fitting_em = static_cast<float>(width) / (kEmsPerCharacter * static_cast<float>(text.size() + 1));
  Scene strip;
  strip.image = {.width = width, .height = caption_height(width), .background = background};
  Sprite& words = strip.sprites.emplace_back();
  words.text = to_utf8(text);
  words.color = ink_on(background);
  words.font_size = std::clamp(fitting_em, kLeastEm, static_cast<float>(caption_em(width)));
  words.anchor = words.pivot = Anchor::center;
  Image captioned(width, picture.height() + strip.image.height);
  paste(picture, 0, 0, captioned);
  paste(renderer.render(strip), 0, picture.height(), captioned);
  return captioned;
}

void check_sheet_size(const glm::ivec2& grid, const glm::ivec2& picture_size) {
  const glm::i64vec2 size = glm::i64vec2(grid) * glm::i64vec2(picture_size);
  if (std::max(size.x, size.y) <= kMaxImageSide) return;
  throw Error("the sheet would be " + std::to_string(size.x) + "x" + std::to_string(size.y) +
              ", and a side may be at most " + std::to_string(kMaxImageSide) + "; --size gives the size of one cell");
}

Image make_sheet(const std::vector<Image>& pictures, const glm::ivec2& grid, const std::optional<Color>& background) {
  assert(std::ssize(pictures) <= int64_t{grid.x} * grid.y);
  glm::ivec2 cell(0);
  for (const Image& picture : pictures) cell = glm::max(cell, {picture.width(), picture.height()});
  Image sheet(grid.x * cell.x, grid.y * cell.y);
  if (background) {
    std::ranges::fill(sheet.pixels(), Rgba8{srgb8_from_linear(background->r), srgb8_from_linear(background->g),
                                            srgb8_from_linear(background->b), UINT8_MAX});
  }
  for (int i = 0; i < std::ssize(pictures); ++i) {
    const Image& picture = pictures[i];
    paste(picture, i % grid.x * cell.x + (cell.x - picture.width()) / 2,
          i / grid.x * cell.y + (cell.y - picture.height()) / 2, sheet);
  }
  return sheet;
}

}  // namespace tessera
