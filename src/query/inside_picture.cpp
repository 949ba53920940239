#include "query/inside_picture.hpp"

#include <string>

#include "tessera/error.hpp"

namespace tessera {
namespace {

std::string with_comma(int first, int second) { return std::to_string(first) + "," + std::to_string(second); }

bool is_in_picture(const Rect& area, const glm::ivec2& size) {
  const auto fits = [](int start, int length, int limit) { return start >= 0 && length <= limit - start; };
  return fits(area.x, area.width, size.x) && fits(area.y, area.height, size.y);
}

Error outside_picture(const std::string& what, const glm::ivec2& size) {
  return Error(what + " outside the picture, whose pixels run from 0,0 to " + with_comma(size.x - 1, size.y - 1));
}

}  // namespace

void check_pixel(const glm::ivec2& pixel, const glm::ivec2& picture_size) {
  if (is_in_picture({pixel.x, pixel.y, 1, 1}, picture_size)) return;
  throw outside_picture("pixel " + with_comma(pixel.x, pixel.y) + " is", picture_size);
}

void check_area(const Rect& area, const glm::ivec2& picture_size) {
  if (area.width < 1 || area.height < 1) throw Error("a rectangle's width and height must be at least 1");
  if (is_in_picture(area, picture_size)) return;
  throw outside_picture(
      "the rectangle " + with_comma(area.x, area.y) + "," + with_comma(area.width, area.height) + " reaches",
      picture_size);
}

}  // namespace tessera
