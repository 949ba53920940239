#include "tessera/color.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "image/srgb.hpp"
#include "support/error_text.hpp"
#include "tessera/image.hpp"

namespace tessera {
namespace {

TEST_CASE("sRGB codes decode as the standard says, and encode back") {
  for (int code = 0; code < 256; ++code) {
    const double encoded = code / 255.0;
    const double linear = code <= 10 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    CHECK(std::abs(kLinearFromSrgb8[code] - linear) <= 1e-7 * linear);
    CHECK(srgb8_from_linear(kLinearFromSrgb8[code]) == code);
    CHECK(srgb_from_linear(linear) == doctest::Approx(encoded));
  }
  CHECK(srgb8_from_linear(-1) == 0);
  CHECK(srgb8_from_linear(NAN) == 0);
  CHECK(srgb8_from_linear(7) == 255);
}

TEST_CASE("colours are read in both spellings and no other") {
  CHECK(parse_color("#ff8000") == srgb(1, 128 / 255.0, 0));
  CHECK(parse_color("#1aF") == parse_color("#11AAff"));
  for (const char* text : {"", "#", "fff", "#ffff", "#ggg", "#-1-1-1", "#+1+1+1", "#0x0x0x", "#ff80 0", "#ff800000"}) {
    CHECK_FALSE(parse_color(text));
  }
}

TEST_CASE("an image is a value") {
  Image image(3, 2);
  CHECK(image.at(2, 1) == Rgba8{});
  const Image copy = image;
  CHECK(copy == image);
  image.at(2, 1).g = 1;
  CHECK(copy != image);
  CHECK(copy != Image(2, 3));
  CHECK_REFUSED(Image(0, 1), "16384");
  CHECK_REFUSED(Image(1, 16385), "16384");
}

}  // namespace
}  // namespace tessera
