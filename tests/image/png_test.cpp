// stb_image's PNG reader, which the library doesn't use, is the second opinion here.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include "base/thread_pool.hpp"
#include "image/decode.hpp"
#include "image/png_writer.hpp"
#include "support/error_text.hpp"
#include "support/png_file.hpp"
#include "support/scratch_folder.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

namespace tessera {
namespace {

bool stb_reads_as(const std::string& file, const PixelGrid<Rgba16>& expected) {
  int width = 0, height = 0, channels = 0;
  stbi_us* const pixels = stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                                   static_cast<int>(file.size()), &width, &height, &channels, 4);
  const bool same = pixels != nullptr && width == expected.width && height == expected.height &&
                    std::memcmp(pixels, expected.pixels.data(), expected.pixels.size() * sizeof(Rgba16)) == 0;
  stbi_image_free(pixels);
  return same;
}

std::string random_bytes(size_t size, std::mt19937& random) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

// Any bytes are valid filtered rows.
std::string random_png_rows(const test::PngRecipe& recipe, std::mt19937& random) {
  constexpr std::array kChannels = {1, 0, 3, 1, 2, 0, 4};
  constexpr std::string_view kAdam7 = "1646264677777777565656567777777736463646777777775656565677777777";
  std::string rows;
  for (char pass = '1'; pass <= (recipe.interlaced ? '7' : '1'); ++pass) {
    for (int y = 0; y < recipe.height; ++y) {
      size_t pixels = 0;
      for (int x = 0; x < recipe.width; ++x) pixels += !recipe.interlaced || kAdam7[y % 8 * 8 + x % 8] == pass ? 1 : 0;
      if (pixels == 0) continue;
      // stb 2.27 mistakes the row above when samples are packed, so those get only the filters that don't need it.
      rows += static_cast<char>(random() % (recipe.depth < 8 ? 2 : 5));
      rows += random_bytes((pixels * kChannels[recipe.color_type] * recipe.depth + 7) / 8, random);
    }
  }
  return rows;
}

TEST_CASE("every colour type, depth and filter of PNG is read, interlaced or not") {
  std::mt19937 random(1);
  const std::string palette = random_bytes(768, random);
  const std::string alphas = random_bytes(100, random);
  constexpr std::pair<int, int> kKinds[] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                            {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
  for (const auto& [color_type, depth] : kKinds) {
    for (int round = 0; round < 16; ++round) {
      test::PngRecipe recipe{1 + round * 3, 1 + round * 7 % 20, depth, color_type, round % 2 == 1};
      recipe.rows = random_png_rows(recipe, random);
      if (color_type == 3) recipe.chunks.push_back({"PLTE", palette});
      if (color_type == 3 && round % 4 < 2) recipe.chunks.push_back({"tRNS", alphas});
      if (color_type == 0 && round % 4 < 2) recipe.chunks.push_back({"tRNS", {"\0\1", 2}});
      const std::string file = test::png_file(recipe);
      CHECK_MESSAGE(stb_reads_as(file, to_rgba16(decode_image(file, "a.png"))), recipe.color_type, " ", recipe.depth,
                    " ", round);
    }
  }
}

TEST_CASE("a PNG's transparent colour is matched in all channels and all 16 bits") {
  const std::string key = "\1\2\3\4\5\6";
  const DecodedImage image = decode_image(
      test::png_file(
          {.width = 2, .depth = 16, .color_type = 2, .rows = '\0' + key + "\1\2\3\4\5\7", .chunks = {{"tRNS", key}}}),
      "");
  CHECK(image.wide.pixels[0] == Rgba16{0x102, 0x304, 0x506, 0});
  CHECK(image.wide.pixels[1] == Rgba16{0x102, 0x304, 0x507, 0xffff});
}

TEST_CASE("a damaged PNG is refused") {
  const std::string row("\0\1", 2);
  std::string flipped = test::png_file({.rows = row});
  flipped[flipped.size() - 20] ^= 1;
  CHECK_REFUSED(decode_image(flipped, "a.png"), "checksum");
  CHECK_REFUSED(decode_image(test::png_file({.height = 2, .rows = row}), ""), "cut short");
  CHECK_REFUSED(decode_image(test::png_file({.rows = "\5\1"}), ""), "unknown filter");
  CHECK_REFUSED(decode_image(test::png_file({.depth = 3, .rows = row}), ""), "no kind of PNG");
  CHECK_REFUSED(decode_image(test::png_file({.color_type = 3, .rows = row, .chunks = {{"PLTE", "rgb"}}}), ""),
                "palette");
  CHECK_REFUSED(decode_image(test::png_file({.width = 16385, .rows = row}), ""), "limit of 16384");
  CHECK_REFUSED(decode_image(test::png_file({.width = 16384, .height = 16384, .rows = row}), ""), "cannot hold");
}

// Stretches of flat colour, of slight noise and of pure noise, of every length.
Image patchy_image(int width, int height, bool opaque, std::mt19937& random) {
  Image image(width, height);
  Rgba8 color;
  uint32_t noise = 0;
  for (Rgba8& pixel : image.pixels()) {
    if (random() % 300 == 0) noise = std::array{0U, 0U, 0U, 0x01010101U, ~0U}[random() % 5];
    color = std::bit_cast<Rgba8>(std::bit_cast<uint32_t>(color) ^ (static_cast<uint32_t>(random()) & noise));
    pixel = color;
    if (opaque) pixel.a = 255;
  }
  return image;
}

TEST_CASE("a written PNG reads back, and its bytes don't depend on the threads") {
  std::mt19937 random(2);
  ThreadPool shuffled(3, 7);
  const test::ScratchFolder folder;
  constexpr std::pair<int, int> kSizes[] = {{1, 1}, {3, 8}, {1, 700}, {533, 401}, {16384, 9}};
  for (const auto& [width, height] : kSizes) {
    for (const bool opaque : {true, false}) {
      const Image image = patchy_image(width, height, opaque, random);
      const std::string file = encode_png(image);
      CHECK(file[25] == (opaque ? 2 : 6));
      CHECK(stb_reads_as(file, to_rgba16({.narrow = image})));
      CHECK((decode_image(file, "").narrow == image));
      CHECK((encode_png(image, {.threads = &shuffled}) == file));
      write_png(folder / "a.png", image);
      CHECK((folder.read("a.png") == file));
    }
  }
}

TEST_CASE("one see-through pixel, however late, gives the file an alpha channel") {
  std::mt19937 random(3);
  Image image = patchy_image(533, 401, true, random);
  image.at(532, 400).a = 254;
  CHECK((decode_image(encode_png(image), "").narrow == image));
}

TEST_CASE("runs of every length survive, and a flat picture is small") {
  for (int width = 1; width < 200; ++width) {
    Image image(width, 1);
    image.at(width - 1, 0).a = 9;
    CHECK((decode_image(encode_png(image), "").narrow == image));
  }
  CHECK(encode_png(Image(1000, 1000)).size() < 1000 * 1000 * sizeof(Rgba8) / 300);
}

TEST_CASE("one see-through pixel anywhere keeps the alpha channel") {
  for (int x = 0; x < 5; ++x) {
    Image image(5, 1);
    std::ranges::fill(image.pixels(), Rgba8{1, 2, 3, 255});
    image.at(x, 0).a = 254;
    CHECK((decode_image(encode_png(image), "").narrow == image));
  }
}

TEST_CASE("extra chunks are found again, and don't disturb the picture") {
  const Image image(2, 2);
  const std::string file = encode_png(image, {.chunks = {{"teSt", "cargo"}}});
  CHECK((find_png_chunk(file, "teSt") == "cargo"));
  CHECK_FALSE(find_png_chunk(file, "noNe"));
  CHECK(stb_reads_as(file, to_rgba16({.narrow = image})));
}

}  // namespace
}  // namespace tessera
