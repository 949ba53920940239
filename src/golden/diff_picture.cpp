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

void tint_ignored(Image& picture, const Rect& area) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      Rgba8& pixel = picture.at(x, y);
      pixel.r = static_cast<uint8_t>(pixel.g - 60);
      pixel.b = 255;
    }
  }
}

}  // namespace

Image draw_difference(const Image& expected, const MappedDifference& difference, std::span<const Rect> ignore) {
  Image picture = make_long_image(difference.full_size().x, difference.full_size().y);
  const PixelVerdict* verdict = difference.verdicts.data();
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x, ++verdict) {
      if (*verdict != PixelVerdict::equal) {
        picture.at(x, y) = *verdict == PixelVerdict::different ? kDifferentColor : kToleratedColor;
      } else if (x < expected.width() && y < expected.height()) {
        picture.at(x, y) = paled(expected.at(x, y));
      }
    }
  }
  const glm::ivec2 overlap = glm::min(difference.actual_size, difference.expected_size);
  for (const Rect& rect : ignore) tint_ignored(picture, clipped_to(rect, overlap.x, overlap.y));
  return picture;
}

}  // namespace tessera
