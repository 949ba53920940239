// The legend of data on meshes, as sprites in the picture's bottom left corner.
#include <algorithm>
#include <array>
#include <charconv>

#include "assets/mesh.hpp"
#include "assets/scalars.hpp"
#include "base/text.hpp"
#include "tessera/scene.hpp"

namespace tessera {
namespace {

// In pixels. A bar has three rows: the title, the colours and the numbers.
constexpr double kBarMargin = 8, kBarPadding = 6, kBarLength = 180, kBarThickness = 10, kBarTextHeight = 16;
constexpr float kBarFontSize = 12;
constexpr size_t kMostColorBars = 16;

void gather_legends(const std::vector<Object>& objects, std::vector<const ScalarLegend*>& legends) {
  for (const Object& object : objects) {
    if (!object.visible) continue;
    const ScalarLegend* const legend = object.mesh ? object.mesh->scalars.get() : nullptr;
    const auto is_alike = [legend](const ScalarLegend* other) { return legend->looks_like(*other); };
    if (legend != nullptr && legend->has_bar && legends.size() < kMostColorBars &&
        std::ranges::none_of(legends, is_alike)) {
      legends.push_back(legend);
    }
    gather_legends(object.children, legends);
  }
}

std::string number_label(double value, int digits) {
  return number_text(value + 0.0, std::chars_format::general, digits);
}

// Of the two ends, with four digits, or as many more as it takes to tell them apart.
std::array<std::string, 2> range_labels(glm::dvec2 range) {
  constexpr int kAllDigits = 17;
  int digits = 4;
  while (digits < kAllDigits && range.x != range.y &&
         number_label(range.x, digits - 1) == number_label(range.y, digits - 1))
    ++digits;
  return {number_label(range.x, digits), number_label(range.y, digits)};
}

// `bottom` counts from the picture's, downward. Returns the bar's top.
double add_color_bar(const ScalarLegend& legend, double bottom, std::vector<Sprite>& sprites) {
  const auto add = [&](glm::dvec4 rect) -> Sprite& {
    Sprite& sprite = sprites.emplace_back();
    sprite.rect = rect;
    sprite.pickable = false;
    sprite.tags = {"color_bar"};
    sprite.anchor = Anchor::bottom_left;
    return sprite;
  };
  const auto add_text = [&](std::string text, double top, Align align) {
    Sprite& sprite = add({kBarMargin + kBarPadding, top, kBarLength, kBarTextHeight});
    sprite.text = std::move(text);
    sprite.color = Color(0.01F);
    sprite.font_size = kBarFontSize;
    sprite.align = align;
  };
  const double numbers_top = bottom - kBarPadding / 2 - kBarTextHeight, colors_top = numbers_top - 1 - kBarThickness;
  const double title_top = colors_top - (legend.title.empty() ? kBarPadding / 2 : kBarTextHeight + 1);
  const double top = title_top - kBarPadding / 2;

  // A white card keeps the text readable on any background.
  add({kBarMargin, top, kBarLength + 2 * kBarPadding, bottom - top});
  Texture& colors = add({kBarMargin + kBarPadding, colors_top, kBarLength, kBarThickness}).texture;
  colors = legend.texture;
  colors.uv_set = 0;
  colors.transform[1].y = 0;
  colors.transform[2].y = 1;
  if (!legend.title.empty()) add_text(legend.title, title_top, Align::left);
  const auto [low, high] = range_labels(legend.range);
  add_text(low, numbers_top, Align::left);
  add_text(high, numbers_top, Align::right);
  return top;
}

}  // namespace

void add_color_bars(Scene& scene) {
  std::vector<const ScalarLegend*> legends;
  gather_legends(scene.objects, legends);
  for (const Screen& screen : scene.screens) {
    if (screen.visible) gather_legends(screen.objects, legends);
  }
  double top = 0;
  for (const ScalarLegend* legend : legends) top = add_color_bar(*legend, top - kBarMargin, scene.sprites);
}

}  // namespace tessera
