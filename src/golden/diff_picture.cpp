#include "golden/diff_picture.hpp"

#include "golden/picture_pair.hpp"
#include "image/long_image.hpp"

namespace tessera {
namespace {

// The pixel's luma on white, squeezed into the top third of the range so that any mark stands out.
Rgba8 paled(Rgba8 pixel) {
  const int darkness = 255 - (54 * pixel.r + 183 * pixel.g + 19 * pixel.b) / 256;
  const auto grey = static_cast<uint8_t>(255 - darkness * pixel.a / (3 * 255));
  return {grey, grey, grey, 255};
}

void tint_ignored(Image& picture, const Rect& rect) {
  const Rect area = clipped_to(rect, picture.width(), picture.height());
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      Rgba8& pixel = picture.at(x, y);
      pixel.r = static_cast<uint8_t>(pixel.g - 60);
      pixel.b = 255;
    }
  }
}

Image draw_size_difference(const Image& expected, glm::ivec2 actual_size) {
  Image picture =
      make_long_image(std::max(expected.width(), actual_size.x), std::max(expected.height(), actual_size.y));
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const bool in_actual = x < actual_size.x && y < actual_size.y;
      const bool in_expected = x < expected.width() && y < expected.height();
      if (in_actual || in_expected)
        picture.at(x, y) = in_actual && in_expected ? paled(expected.at(x, y)) : kDifferentColor;
    }
  }
  return picture;
}

}  // namespace

Image draw_difference(const Image& expected, const MappedDifference& difference, std::span<const Rect> ignore) {
  if (!difference.comparison.same_size) return draw_size_difference(expected, difference.actual_size);

  Image picture = make_long_image(expected.width(), expected.height());
  const std::span<Rgba8> pixels = picture.pixels();
  for (size_t i = 0; i < pixels.size(); ++i) {
    switch (difference.verdicts[i]) {
      case PixelVerdict::equal: pixels[i] = paled(expected.pixels()[i]); break;
      case PixelVerdict::tolerated: pixels[i] = kToleratedColor; break;
      case PixelVerdict::different: pixels[i] = kDifferentColor; break;
    }
  }
  for (const Rect& rect : ignore) tint_ignored(picture, rect);
  return picture;
}

}  // namespace tessera
