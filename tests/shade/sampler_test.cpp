// Wraps, mip levels and anisotropy, against formulas.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "twin/comparison.hpp"

namespace tessera::twin {
namespace {

// Stripes across u, of which level n of a mip chain loses those that are under 2^n texels wide. At the first texel of
// each level, red fades from 1 to a half between levels 0 and 1, green between 1 and 2, and blue between 2 and 3.
Texture striped_texture(int anisotropy) {
  const Image stripes = paint(64, 64, [](int x, int) {
    const auto stripe = [x](int width) { return static_cast<uint8_t>(x / width % 2 == 0 ? 255 : 0); };
    return Rgba8{stripe(1), stripe(2), stripe(4), 255};
  });
  return {.image = make_texture_image(stripes), .wrap_u = Wrap::clamp, .anisotropy = anisotropy};
}

// One pixel, whose centre is at `uv`. The derivatives are in texels of a texture 64 across.
Rgba8 probe(Texture texture, glm::vec2 uv, glm::vec2 per_column, glm::vec2 per_row) {
  per_column /= 64;
  per_row /= 64;
  texture.transform = {per_column, -per_row, uv - (per_column - per_row) / 2.0F};
  Material material = unlit();
  material.texture = texture;
  PassBuilder built(1, 1);
  built.add(rectangle(0, 0, 1, 1), material);
  return run(built.pass).color.at(0, 0);
}

// Left of the texture, the clamp holds every level at its first texel.
constexpr glm::vec2 kBeforeFirstTexel{-1, 0.5F};

void check_level(Rgba8 color, double level) {
  const auto expected = [level](int first) { return srgb_level(1 - std::clamp(level - first, 0.0, 1.0) / 2); };
  CHECK(std::abs(color.r - expected(0)) < 0.7);
  CHECK(std::abs(color.g - expected(1)) < 0.7);
  CHECK(std::abs(color.b - expected(2)) < 0.7);
}

}  // namespace

TEST_CASE("wraps repeat, clamp and mirror, each axis on its own") {
  const Image ramp = paint(3, 3, [](int x, int y) { return Rgba8{uint8_t('a' + x), uint8_t('a' + 2 - y), 0, 255}; });
  const auto read = [&](Wrap wrap, Filter filter, int axis) {
    Texture texture{.image = make_texture_image(ramp), .filter = filter};
    (axis == 0 ? texture.wrap_u : texture.wrap_v) = wrap;
    std::string seen;
    for (int texel = -6; texel < 9; ++texel) {
      const Rgba8 color = probe(texture, glm::vec2((texel + 0.5) / 3), {1, 0}, {0, 1});
      seen += static_cast<char>(axis == 0 ? color.r : color.g);
    }
    return seen;
  };
  for (const Filter filter : {Filter::nearest, Filter::bilinear}) {
    for (const int axis : {0, 1}) {
      CHECK(read(Wrap::repeat, filter, axis) == "abcabcabcabcabc");
      CHECK(read(Wrap::clamp, filter, axis) == "aaaaaaabccccccc");
      CHECK(read(Wrap::mirror, filter, axis) == "abccbaabccbaabc");
    }
  }
}

TEST_CASE("the mip level is log2 of the longer screen derivative") {
  const Texture texture = striped_texture(1);
  for (int step = -4; step <= 40; ++step) {
    CAPTURE(step);
    const double level = step / 11.0;
    const auto length = static_cast<float>(std::exp2(level));
    check_level(probe(texture, kBeforeFirstTexel, {length, 0}, {0, length}), level);
    check_level(probe(texture, kBeforeFirstTexel, {0.6F * length, -0.8F * length}, {0.1F, 0}), level);
    check_level(probe(texture, kBeforeFirstTexel, {0, 0}, {-0.28F * length, 0.96F * length}), level);
  }
  check_level(probe(texture, kBeforeFirstTexel, {0, 1e6F}, {0, 0}), 6);
}

TEST_CASE("only the trilinear filter uses mipmaps") {
  Texture texture = striped_texture(1);
  for (const Filter filter : {Filter::nearest, Filter::bilinear}) {
    texture.filter = filter;
    check_level(probe(texture, kBeforeFirstTexel, {20, 0}, {0, 20}), 0);
  }
}

TEST_CASE("anisotropy divides the longer derivative among as many taps as it may") {
  for (const int anisotropy : {2, 5, 16}) {
    for (const float shorter : {0.3F, 1.0F, 2.5F}) {
      for (const float longer : {2.5F, 7.0F, 12.0F, 40.0F}) {
        INFO("anisotropy ", anisotropy, ", footprint ", shorter, " by ", longer);
        const double taps = std::min<double>(std::ceil(longer / std::max(shorter, 1.0F)), anisotropy);
        const double level = std::log2(longer / taps);
        check_level(probe(striped_texture(anisotropy), kBeforeFirstTexel, {shorter, 0}, {0, longer}), level);
        check_level(probe(striped_texture(anisotropy), kBeforeFirstTexel, {0, longer}, {shorter, 0}), level);
      }
    }
  }
}

TEST_CASE("anisotropic taps average the texels under the footprint") {
  // Texels 9, 10 and 11, then 9 to 13.
  const auto share = [](int count, int of) { return static_cast<uint8_t>(std::lround(srgb_level(1.0 * count / of))); };
  CHECK(probe(striped_texture(16), {10.5F / 64, 0.5F}, {3, 0}, {0, 1}) == Rgba8{share(1, 3), share(1, 3), 255, 255});
  CHECK(probe(striped_texture(16), {11.5F / 64, 0.5F}, {0, 1}, {5, 0}) ==
        Rgba8{share(2, 5), share(3, 5), share(3, 5), 255});
}

}  // namespace tessera::twin
