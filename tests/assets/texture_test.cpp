#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <random>

#include "assets/sky_builder.hpp"
#include "assets/texels.hpp"
#include "assets/texture_builder.hpp"
#include "image/decode.hpp"
#include "image/srgb.hpp"
#include "support/error_text.hpp"

namespace tessera {
namespace {

template <typename Paint>
Image painted(int width, int height, Paint paint) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = paint(x, y);
  }
  return image;
}

Rgba8 grey_pixel(int value, int alpha = 255) {
  const auto byte = static_cast<uint8_t>(value);
  return {byte, byte, byte, static_cast<uint8_t>(alpha)};
}

BorderedGrid level_of(const TextureImage& image, int level) {
  return {const_cast<Texel*>(&image.texels[image.offset[level]]), image.width[level], image.height[level]};
}

BorderedGrid face_of(const SkyImage& sky, size_t face) {
  return {const_cast<Texel*>(&sky.texels[face * (sky.width + 2) * (sky.height + 2)]), sky.width, sky.height};
}

glm::dvec4 channels_of(const Texel& texel) { return {texel.r, texel.g, texel.b, texel.a}; }

// The mean of the rectangle of `finer` that texel (x, y) of `level` lies over.
glm::dvec4 area_mean(const BorderedGrid& finer, const BorderedGrid& level, int x, int y) {
  const auto overlap = [](int fine, double fine_size, int coarse, double size) {
    return size * std::max(0.0, std::min((fine + 1) / fine_size, (coarse + 1) / size) -
                                    std::max(fine / fine_size, coarse / size));
  };
  glm::dvec4 sum(0);
  for (int j = 0; j < finer.height; ++j) {
    for (int i = 0; i < finer.width; ++i) {
      sum += overlap(i, finer.width, x, level.width) * overlap(j, finer.height, y, level.height) *
             channels_of(finer.row(j)[i]);
    }
  }
  return sum;
}

TEST_CASE("texels are linear, run from the bottom up, and tell all sRGB codes apart") {
  const auto texture = make_texture_image(painted(256, 2, [](int x, int y) { return grey_pixel(y == 1 ? x : 0, x); }));
  for (int code = 0; code < 256; ++code) {
    const Texel texel = level_of(*texture, 0).row(0)[code];
    CHECK(std::abs(texel.g - linear_from_srgb(code / 255.0) * kTexelOne) <= 0.501);
    CHECK(std::abs(texel.a - code / 255.0 * kTexelOne) <= 0.5);
    CHECK(srgb8_from_linear(texel.g / float{kTexelOne}) == code);
  }
}

TEST_CASE("16-bit images keep their precision") {
  std::string file = "P5 256 256 65535\n";
  for (int value = 0; value < 65536; ++value) file += {static_cast<char>(value >> 8), static_cast<char>(value)};
  const SampleGrid samples = decode_samples(file, "");
  ThreadPool threads(2);
  const auto color = make_texture_image(samples, {}, threads);
  const auto data = make_texture_image(samples, {.kind = TexelKind::data}, threads);
  const Buffer<float> heights = heights_of(samples, threads);
  glm::dvec3 worst(0);
  for (int value = 0; value < 65536; ++value) {
    const auto texel = [&](const TextureImage& image) {
      return level_of(image, 0).row(255 - value / 256)[value % 256].r;
    };
    const double unit = value / 65535.0;
    const glm::dvec3 errors(texel(*color) - linear_from_srgb(unit) * kTexelOne, texel(*data) - unit * kTexelOne,
                            heights[value] - unit);
    worst = glm::max(worst, glm::abs(errors));
  }
  CHECK(worst.x < 0.71);
  CHECK(worst.y <= 0.5);
  CHECK(worst.z < 1e-7);
}

TEST_CASE("each mipmap is the area-weighted mean of the one before, inside a wrapping border") {
  std::mt19937 random(1);
  constexpr std::pair<int, int> kSizes[] = {{1, 1}, {16, 16}, {1, 9}, {8, 1}, {7, 5}, {22, 13}, {3, 32}};
  for (const auto& [width, height] : kSizes) {
    const auto texture = make_texture_image(
        painted(width, height, [&](int, int) { return std::bit_cast<Rgba8>(static_cast<uint32_t>(random())); }));
    CHECK(texture->level_count == 1 + static_cast<int>(std::log2(std::max(width, height))));
    CHECK(texture->offset.back() == texture->offset[texture->level_count - 1]);
    CHECK(texture->width.back() * texture->height.back() == 1);
    for (int i = 0; i < texture->level_count; ++i) {
      const BorderedGrid level = level_of(*texture, i);
      double worst = 0;
      for (int y = -1; y <= level.height; ++y) {
        for (int x = -1; x <= level.width; ++x) {
          const glm::dvec4 expected = area_mean(level_of(*texture, std::max(i - 1, 0)), level,
                                                (x + level.width) % level.width, (y + level.height) % level.height);
          for (int k = 0; k < 4; ++k) worst = std::max(worst, std::abs(channels_of(level.row(y)[x])[k] - expected[k]));
        }
      }
      CHECK(worst < 0.52);
    }
  }
}

TEST_CASE("a key colour is cut out, and leaves no trace in any texel's colour") {
  constexpr Rgba8 kKey{255, 0, 255, 255};
  const Image image = painted(37, 24, [&](int x, int y) { return x < 6 && y < 10 ? Rgba8{0, 255, 0, 255} : kKey; });
  const auto texture = make_texture_image(image, {.key_color = kKey});
  CHECK(texture->has_key_color);
  CHECK(std::ranges::all_of(texture->texels,
                            [](const Texel& texel) { return texel.r == 0 && texel.g == kTexelOne && texel.b == 0; }));
  CHECK(level_of(*texture, 0).row(23)[5].a == kTexelOne);
  CHECK(level_of(*texture, 0).row(23)[6].a == 0);
  CHECK(level_of(*texture, kMaxMipLevels - 1).row(0)[0].a ==
        doctest::Approx(kTexelOne * 60.0 / (37 * 24)).epsilon(0.001));
}

TEST_CASE("a cut-out texel takes the colour beside it, not one from across the image") {
  const auto texture = make_texture_image(painted(4, 1,
                                                  [](int x, int) {
                                                    return grey_pixel(std::array{9, 255, 0, 0}[x]);
                                                  }),
                                          {.key_color = grey_pixel(9)});
  CHECK(channels_of(level_of(*texture, 0).row(0)[0]) == glm::dvec4(kTexelOne, kTexelOne, kTexelOne, 0));
}

TEST_CASE("the threads change no texel") {
  std::mt19937 random(2);
  const Image image = painted(403, 350, [&](int, int) { return grey_pixel(static_cast<int>(random() % 3 * 100)); });
  ThreadPool shuffled(3, 5);
  for (const TexelOptions& options : {TexelOptions{}, {TexelKind::relief}, {TexelKind::mask, grey_pixel(0)}}) {
    CHECK(std::ranges::equal(make_texture_image(image, options)->texels,
                             make_texture_image(SampleGrid::view_of(image), options, shuffled)->texels, {}, channels_of,
                             channels_of));
  }
}

TEST_CASE("a mask is the alpha channel if there is one, else the brightness") {
  const auto coverage = [](int other_alpha) {
    const Image image = painted(2, 1, [&](int x, int) { return grey_pixel(51, x == 0 ? 255 : other_alpha); });
    return level_of(*make_texture_image(image, {TexelKind::mask}), 0).row(0)[0].a;
  };
  CHECK(coverage(255) == kTexelOne / 5);
  CHECK(coverage(254) == kTexelOne);
}

TEST_CASE("a relief is a height map if grey, and a normal map if coloured") {
  // It rises toward the right and toward the bottom, so its normals lean left and up.
  const auto slope =
      make_texture_image(painted(5, 4, [](int x, int y) { return grey_pixel(10 * x + 30 * y); }), {TexelKind::relief});
  const glm::dvec3 expected = glm::normalize(glm::dvec3(-4 * 10 / 255.0, 4 * 30 / 255.0, 1));
  for (const Texel& texel : slope->texels)
    CHECK(glm::distance(glm::dvec3(channels_of(texel)) * (2.0 / kTexelOne) - 1.0, expected) < 1e-4);

  const auto normals = make_texture_image(painted(1, 1,
                                                  [](int, int) {
                                                    return Rgba8{51, 0, 255, 255};
                                                  }),
                                          {TexelKind::relief});
  CHECK(channels_of(normals->texels[0]) == glm::dvec4(kTexelOne / 5, 0, kTexelOne, kTexelOne));
}

// From the table of cube map faces in the OpenGL specification.
glm::dvec3 cube_direction(int face, int x, int y, int side) {
  const double s = (2 * x + 1.0) / side - 1;
  const double t = (2 * y + 1.0) / side - 1;
  return glm::normalize(
      std::array<glm::dvec3, 6>{{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}}[face]);
}

TEST_CASE("a cube's borders continue its faces, from six images or from a cross") {
  constexpr int kSide = 32;
  std::array<Image, 6> faces;
  for (int face = 0; face < 6; ++face) {
    faces[face] = painted(kSide, kSide, [&](int x, int y) {
      const glm::vec3 color = cube_direction(face, x, y, kSide) * 0.5 + 0.5;
      return Rgba8{srgb8_from_linear(color.x), srgb8_from_linear(color.y), srgb8_from_linear(color.z), 7};
    });
  }
  const auto sky = make_sky_image(faces);
  CHECK(sky->radiance.empty());
  double worst = 0;
  for (int face = 0; face < 6; ++face) {
    for (int y = -1; y <= kSide; ++y) {
      for (int x = -1; x <= kSide; ++x) {
        const glm::dvec4 expected(cube_direction(face, x, y, kSide) * 0.5 + 0.5, 1);
        worst =
            std::max(worst, glm::distance(channels_of(face_of(*sky, face).row(y)[x]) / double{kTexelOne}, expected));
      }
    }
  }
  CHECK(worst < 0.015);

  const Image cross = painted(4 * kSide, 3 * kSide, [&](int x, int y) {
    const char face = ".2..1405.3.."[y / kSide * 4 + x / kSide];
    return face == '.' ? Rgba8{} : faces[face - '0'].at(x % kSide, y % kSide);
  });
  ThreadPool threads(2);
  CHECK(std::ranges::equal(make_unfolded_sky({SampleGrid::view_of(cross)}, threads)->texels, sky->texels, {},
                           channels_of, channels_of));
}

TEST_CASE("an HDR panorama is clamped for showing and kept whole for lighting") {
  ThreadPool threads(1);
  const auto sky =
      make_unfolded_sky({decode_samples("#?RADIANCE\n\n-Y 1 +X 2\n\x80\x80\x80\x83\x80\x80\x80\x7f", "")}, threads);
  CHECK(sky->layout == SkyLayout::panorama);
  CHECK(sky->radiance[0] == glm::vec3(4));
  for (const int y : {-1, 0, 1}) {
    CHECK(face_of(*sky, 0).row(y)[-1].r == 8192);
    CHECK(face_of(*sky, 0).row(y)[2].r == kTexelOne);
  }
}

TEST_CASE("a sky of the wrong shape is refused at the file to blame") {
  ThreadPool threads(1);
  const auto picture = [](int width, int height, const char* file) {
    return SkyPicture{SampleGrid::allocate(width, height, 3, SampleType::uint8), file};
  };
  std::array<SkyPicture, 6> faces;
  faces.fill(picture(4, 4, "good.png"));
  faces[0] = picture(8, 8, "big.png");
  CHECK_REFUSED(make_cube_sky(faces, threads), "big.png: error: the sky's right face is 8x8, but good.png is 4x4");
  faces[0] = picture(4, 5, "tall.png");
  CHECK_REFUSED(make_cube_sky(faces, threads), "tall.png: error");
  CHECK_REFUSED(make_unfolded_sky(faces[1], threads), "4:3 cross or a 2:1 panorama");
  CHECK_REFUSED(make_sky_image({}), "square");
}

}  // namespace
}  // namespace tessera
