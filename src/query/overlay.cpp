#include "query/overlay.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "query/font.hpp"

namespace tessera {
namespace {

constexpr Rgba8 kInk{0, 0, 0, 255}, kPaper{255, 255, 255, 255};

// These lengths are in the font's pixels.
constexpr int kAdvance = kGlyphWidth + 1;
constexpr int kPlatePadding = 2;
constexpr int kMarkGap = 2, kMarkReach = 5;

constexpr int kMostLabelCharacters = 48;
/// How many rows above and below its anchor a label may go.
constexpr int kMostLabelRows = 8;

Rect grown(const Rect& area, int by) { return {area.x - by, area.y - by, area.width + 2 * by, area.height + 2 * by}; }
Rect around(const glm::ivec2& pixel, int reach) { return grown({pixel.x, pixel.y, 1, 1}, reach); }

bool overlap(const Rect& a, const Rect& b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

std::u32string shortened_to(std::string_view text, size_t most) {
  std::u32string characters;
  while (!text.empty() && characters.size() < most) characters += take_character(text);
  if (!text.empty() && most > 3) characters.replace(most - 2, 2, U"..");
  return characters;
}

}  // namespace

Overlay::Overlay(Image& picture)
    : picture_(picture), scale_(std::max(1, (std::min(picture.width(), picture.height()) + 400) / 480)) {}

void Overlay::fill(const Rect& area, Rgba8 color) {
  for (int y = std::max(area.y, 0); y < std::min(area.y + area.height, picture_.height()); ++y) {
    for (int x = std::max(area.x, 0); x < std::min(area.x + area.width, picture_.width()); ++x)
      picture_.at(x, y) = color;
  }
}

void Overlay::outline(const PixelMap<uint32_t>& ids, const Region& region, Rgba8 color) {
  const auto inside = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < ids.width && y < ids.height && ids.at(x, y) == region.id;
  };
  // A dark line within the bright one shows on an object of any colour.
  const int thickness = std::max(scale_, 2);
  const Rect& box = region.box;
  for (int y = box.y; y < box.y + box.height; ++y) {
    for (int x = box.x; x < box.x + box.width; ++x) {
      if (!inside(x, y)) continue;
      for (int reach = 1; reach <= thickness + 1; ++reach) {
        if (inside(x - reach, y) && inside(x + reach, y) && inside(x, y - reach) && inside(x, y + reach)) continue;
        picture_.at(x, y) = reach <= thickness ? color : kInk;
        break;
      }
    }
  }
}

void Overlay::add_mark(const glm::ivec2& pixel) {
  marks_.push_back(pixel);
  taken_.push_back(around(pixel, kMarkReach * scale_ + 1));
}

void Overlay::draw_mark(const glm::ivec2& pixel) {
  const int gap = kMarkGap * scale_ + 1;
  const int reach = kMarkReach * scale_ + 1;
  const int length = reach - gap + 1;
  const int half = (scale_ - 1) / 2;
  for (const int start : {-reach, gap}) {
    for (const Rect& arm : {Rect{pixel.x + start, pixel.y - half, length, 2 * half + 1},
                            Rect{pixel.x - half, pixel.y + start, 2 * half + 1, length}}) {
      fill(grown(arm, 1), kInk);
      fill(arm, kPaper);
    }
  }
}

std::optional<Rect> Overlay::find_room(const glm::ivec2& size, const glm::ivec2& anchor) const {
  const int away = (kMarkReach + 2) * scale_ + 2;
  for (int row = 0; row < kMostLabelRows; ++row) {
    const int rise = away + row * (size.y + scale_);
    for (const int y : {anchor.y - rise - size.y, anchor.y + rise}) {
      for (const int x : {anchor.x - size.x / 2, anchor.x + away, anchor.x - away - size.x}) {
        const Rect plate{std::max(0, std::min(x, picture_.width() - size.x)),
                         std::max(0, std::min(y, picture_.height() - size.y)), size.x, size.y};
        if (std::ranges::none_of(taken_, [&](const Rect& other) { return overlap(plate, other); })) return plate;
      }
    }
  }
  return std::nullopt;
}

void Overlay::add_label(std::string_view text, const glm::ivec2& anchor, Rgba8 color) {
  const int fitting = std::min((picture_.width() / scale_ - 2 * kPlatePadding) / kAdvance, kMostLabelCharacters);
  if (fitting < 1) return;
  std::u32string characters = shortened_to(text, fitting);
  const glm::ivec2 size(static_cast<int>(characters.size()) * kAdvance - 1 + 2 * kPlatePadding,
                        kGlyphHeight - 1 + 2 * kPlatePadding);
  if (const std::optional<Rect> plate = find_room(size * scale_, anchor)) {
    taken_.push_back(*plate);
    labels_.push_back({std::move(characters), anchor, *plate, color});
  }
}

void Overlay::draw_leader(const Label& label) {
  const Rect& plate = label.plate;
  const glm::ivec2 end(std::clamp(label.anchor.x, plate.x, plate.x + plate.width - 1),
                       std::clamp(label.anchor.y, plate.y, plate.y + plate.height - 1));
  const glm::ivec2 way = end - label.anchor;
  const int steps = std::max({std::abs(way.x), std::abs(way.y), 1});
  for (const int reach : {1, 0}) {
    for (int step = kMarkGap * scale_ + 1; step <= steps; ++step) {
      fill(around(label.anchor + way * step / steps, reach + (scale_ - 1) / 2), reach == 0 ? label.color : kInk);
    }
  }
}

void Overlay::draw_plate(const Label& label) {
  fill(grown(label.plate, 1), kInk);
  fill(label.plate, label.color);
  glm::ivec2 pen = glm::ivec2(label.plate.x, label.plate.y) + kPlatePadding * scale_;
  for (const char32_t character : label.text) {
    for (int y = 0; y < kGlyphHeight; ++y) {
      for (int x = 0; x < kGlyphWidth; ++x) {
        if (glyph_has_ink(character, x, y)) fill({pen.x + x * scale_, pen.y + y * scale_, scale_, scale_}, kInk);
      }
    }
    pen.x += kAdvance * scale_;
  }
}

void Overlay::draw() {
  for (const Label& label : labels_) draw_leader(label);
  for (const glm::ivec2& pixel : marks_) draw_mark(pixel);
  for (const Label& label : labels_) draw_plate(label);
}

}  // namespace tessera
