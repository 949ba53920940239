// Drawing outlines, marks and labels over a picture. Everything is cut to the picture.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tessera/query.hpp"

namespace tessera {

class Overlay {
 public:
  /// Strokes and letters grow with the picture.
  explicit Overlay(Image& picture);

  /// Traces the edge of the pixels that have `region`'s id, from the inside.
  void outline(const PixelMap<uint32_t>& ids, const Region& region, Rgba8 color);
  /// A cross-hair that leaves the pixel itself as it is. Labels keep clear of it.
  void add_mark(const glm::ivec2& pixel);
  /// Finds room near `anchor`, inside the picture and clear of earlier labels. A text that is too long is cut short,
  /// and one for which there is no room is left out.
  void add_label(std::string_view text, const glm::ivec2& anchor, Rgba8 color);
  /// Draws the marks, and the labels with a line to each one's anchor.
  void draw();

 private:
  struct Label {
    std::u32string text;
    glm::ivec2 anchor;
    Rect plate;
    Rgba8 color;
  };

  void fill(const Rect& area, Rgba8 color);
  void draw_mark(const glm::ivec2& pixel);
  void draw_leader(const Label& label);
  void draw_plate(const Label& label);
  std::optional<Rect> find_room(const glm::ivec2& size, const glm::ivec2& anchor) const;

  Image& picture_;
  int scale_;
  std::vector<glm::ivec2> marks_;
  std::vector<Label> labels_;
  std::vector<Rect> taken_;
};

}  // namespace tessera
