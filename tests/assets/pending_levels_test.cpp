#include "assets/pending_levels.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cstring>
#include <random>

#include "assets/texture_builder.hpp"
#include "image/decode.hpp"
#include "support/error_text.hpp"

namespace tessera {
namespace {

std::string noisy_ppm(int width, int height) {
  std::string file = "P6 " + std::to_string(width) + " " + std::to_string(height) + " 255\n";
  std::minstd_rand random(1);
  for (int i = 0; i < 3 * width * height; ++i) file += static_cast<char>(random() >> 8);
  return file;
}

bool are_equal_from_level(const TextureImage& a, const TextureImage& b, int level) {
  const size_t first = a.offset[level];
  return a.offset == b.offset && a.texels.size() == b.texels.size() &&
         std::memcmp(&a.texels[first], &b.texels[first], (a.texels.size() - first) * sizeof(Texel)) == 0;
}

TEST_CASE("a large texture's first level waits until it is asked for, by any number of threads") {
  const std::string file = noisy_ppm(1102, 1006);
  ThreadPool threads(4, 3);
  for (const TexelKind kind : {TexelKind::color, TexelKind::data}) {
    const auto whole = make_texture_image(decode_samples(file, ""), {.kind = kind}, threads);
    const auto image = defer_texture_image({file}, {.kind = kind}, threads);
    CHECK(image->texels.empty());
    decode_texture(*image, threads);
    image->require_level(1);
    REQUIRE(image->finest_ready_level() == 1);
    CHECK(are_equal_from_level(*image, *whole, 1));
    CHECK(!are_equal_from_level(*image, *whole, 0));

    std::atomic<int> satisfied = 0;
    threads.for_each(8, [&](size_t, int) {
      image->require_level(0);
      if (are_equal_from_level(*image, *whole, 0)) ++satisfied;
    });
    CHECK(satisfied == 8);
  }
}

TEST_CASE("a few footprints fill only their own rows of the first level, and many fill it all") {
  const std::string file = noisy_ppm(1102, 1006);
  ThreadPool threads(1);
  const auto whole = make_texture_image(decode_samples(file, ""), {}, threads);
  const auto image = defer_texture_image({file}, {}, threads);
  decode_texture(*image, threads);
  constexpr int32_t kStride = 1102 + 2;
  const auto has_row = [&](int32_t row) {
    return std::memcmp(&image->texels[row * kStride], &whole->texels[row * kStride], kStride * sizeof(Texel)) == 0;
  };
  for (int32_t row = 0; row < 400; ++row) {
    require_footprints(*image, std::array{image->offset[1], row * kStride + 1102});
    REQUIRE((has_row(row) && has_row(row + 1)));
  }
  require_footprints(*image, std::array{1006 * kStride});
  CHECK(has_row(1007));
  CHECK(!has_row(700));
  for (int i = 0; i < 5000; ++i) require_footprints(*image, std::array{0});
  CHECK(image->finest_ready_level() == 0);
  CHECK(are_equal_from_level(*image, *whole, 0));
}

TEST_CASE("a small or odd texture is filled at once, and one that nobody decoded is decoded when it is sampled") {
  ThreadPool threads(1);
  for (const std::string& file : {noisy_ppm(64, 64), noisy_ppm(1101, 1006)}) {
    const auto image = defer_texture_image({file}, {}, threads);
    image->require_level(3);
    CHECK(image->finest_ready_level() == 0);
    CHECK(are_equal_from_level(*image, *make_texture_image(decode_samples(file, ""), {}, threads), 0));
  }
}

TEST_CASE("a deferred image's faults are laid at its place, whenever they are found") {
  ThreadPool threads(1);
  const Place place{.file = "a.glb", .pointer = "/images/2"};
  CHECK_REFUSED(defer_texture_image({"P5 20000 1 255\nab", nullptr, place}, {}, threads), "limit of 16384");
  const auto image = defer_texture_image({"P5 2 2 9\nabcd", nullptr, place}, {}, threads);
  CHECK_REFUSED(decode_texture(*image, threads), "/images/2");
  CHECK_REFUSED(decode_texture(*image, threads), "maximum");
}

}  // namespace
}  // namespace tessera
