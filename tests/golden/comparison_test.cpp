#include <doctest/doctest.h>

#include <climits>
#include <cmath>
#include <random>

#include "golden/diff_picture.hpp"
#include "golden/difference.hpp"

namespace tessera {
namespace {

Image plain_image(int width, int height, Rgba8 color = {100, 100, 100, 255}) {
  Image image(width, height);
  std::ranges::fill(image.pixels(), color);
  return image;
}

MappedDifference difference_of(const Image& actual, const Image& expected, const Tolerances& tolerances = {},
                               int threads = 1) {
  ThreadPool pool(threads, 7);
  return find_difference(ComparedPicture(actual), ComparedPicture(expected), tolerances, Ssim::wanted, pool);
}

TEST_CASE("equal pictures match, with an infinite PSNR and an SSIM of 1") {
  const Comparison comparison = compare_images(plain_image(9, 9), plain_image(9, 9));
  CHECK(comparison.match);
  CHECK(comparison.different_pixels == 0);
  CHECK_FALSE(comparison.bounds);
  CHECK(std::isinf(comparison.psnr));
  CHECK(comparison.ssim == 1.0);
}

TEST_CASE("one level in any channel of any pixel fails an exact comparison") {
  const Image expected = plain_image(37, 70, {9, 9, 9, 9});
  for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a}) {
    for (const glm::ivec2 at : {glm::ivec2{0, 0}, {36, 31}, {0, 32}, {36, 69}}) {
      Image actual = expected;
      actual.at(at.x, at.y).*channel = 10;
      const Comparison comparison = compare_images(actual, expected);
      CHECK_FALSE(comparison.match);
      CHECK(comparison.bounds == Rect{at.x, at.y, 1, 1});
      CHECK(comparison.max_difference == 1);
    }
  }
}

TEST_CASE("each tolerance passes up to its value and no further") {
  const Image expected = plain_image(100, 100);
  Image actual = expected;
  for (int x = 0; x < 57; ++x) actual.at(x, 40).g = 103;
  const auto matches = [&](const Tolerances& tolerances) { return compare_images(actual, expected, tolerances).match; };

  CHECK(matches({.levels = 3}));
  CHECK_FALSE(matches({.levels = 2.99}));
  CHECK(matches({.max_pixels = {57}}));
  CHECK_FALSE(matches({.max_pixels = {56}}));
  CHECK(matches({.max_pixels = {0.57, true}}));
  CHECK_FALSE(matches({.max_pixels = {0.569, true}}));
  CHECK(matches({.ignore = {{-5, 40, 30, 1}, {20, 0, 37, INT_MAX}}}));
  CHECK_FALSE(matches({.ignore = {{0, 40, 56, 1}, {0, 41, 100, 9}, {0, 0, 100, 40}, {INT_MAX, 0, INT_MAX, 99}}}));
  CHECK(matches({.min_ssim = 0.99}));
  CHECK_FALSE(matches({.max_pixels = {57}, .min_ssim = 1}));
  CHECK(compare_images(actual, expected, {.levels = 3}).max_difference == 3);
}

TEST_CASE("the colour of a fully transparent pixel doesn't count") {
  CHECK(compare_images(plain_image(8, 8, {1, 2, 3, 0}), plain_image(8, 8, {200, 0, 0, 0}), {.min_ssim = 1}).match);
  CHECK(compare_images(plain_image(8, 8, {1, 2, 3, 0}), plain_image(8, 8, {200, 0, 0, 0})).match);
  CHECK_FALSE(compare_images(plain_image(8, 8, {1, 2, 3, 1}), plain_image(8, 8, {200, 0, 0, 1})).match);
}

TEST_CASE("no tolerance lets pictures of different sizes match") {
  const Comparison comparison = compare_images(plain_image(4, 6), plain_image(6, 4), {255, {100, true}, {}, 0});
  CHECK_FALSE(comparison.match);
  CHECK_FALSE(comparison.same_size);
}

TEST_CASE("the SSIM of two flat pictures is the luminance term, whatever their size") {
  const double c1 = 2.55 * 2.55, luminance = (2 * 100 * 140 + c1) / (100 * 100 + 140 * 140 + c1);
  for (const glm::ivec2 size : {glm::ivec2{1, 1}, {2, 9}, {6, 6}, {7, 7}, {8, 200}}) {
    const Comparison comparison =
        compare_images(plain_image(size.x, size.y, {140, 140, 140, 255}), plain_image(size.x, size.y));
    CHECK(comparison.ssim.value_or(0) == doctest::Approx(luminance).epsilon(1e-6));
    CHECK(comparison.psnr == doctest::Approx(20 * std::log10(255.0 / 40)));
  }
}

TEST_CASE("the measures don't depend on the threads") {
  std::mt19937 random(3);
  Image actual = plain_image(50, 300);
  for (Rgba8& pixel : actual.pixels()) pixel.r = static_cast<uint8_t>(random());
  const Comparison one = difference_of(actual, plain_image(50, 300)).comparison;
  const Comparison many = difference_of(actual, plain_image(50, 300), {}, 7).comparison;
  CHECK(one.ssim == many.ssim);
  CHECK(one.psnr == many.psnr);
  CHECK(one.different_pixels == many.different_pixels);
}

TEST_CASE("the difference picture tells different, tolerated, ignored and equal pixels apart") {
  const Image expected = plain_image(4, 1);
  Image actual = expected;
  actual.at(0, 0).r = actual.at(2, 0).r = 0;
  actual.at(1, 0).r = 101;
  const Tolerances tolerances{.levels = 1, .ignore = {{2, 0, 1, 1}}};
  const Image picture = draw_difference(expected, difference_of(actual, expected, tolerances), tolerances.ignore);
  CHECK(picture.at(0, 0) == kDifferentColor);
  CHECK(picture.at(1, 0) == kToleratedColor);
  CHECK(picture.at(2, 0).b > picture.at(2, 0).r);
  CHECK(picture.at(3, 0).b == picture.at(3, 0).r);

  const Image both_sizes = draw_difference(expected, difference_of(plain_image(2, 2), expected), {});
  CHECK(both_sizes.at(3, 0) == kDifferentColor);
  CHECK(both_sizes.at(1, 1) == kDifferentColor);
  CHECK(both_sizes.at(1, 0) == picture.at(3, 0));
}

}  // namespace
}  // namespace tessera
