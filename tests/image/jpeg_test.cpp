// Every quick way through a JPEG must give what stb's scalar code gives, or texels would depend on the processor.
#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "image/formats/formats.hpp"
#include "image/formats/jpeg_color.hpp"
#include "image/formats/jpeg_scan.hpp"
#include "tessera/error.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#ifdef __ARM_NEON
#define STBI_NEON
#endif
#include <stb/stb_image.h>

namespace tessera {
namespace {

using Block = std::array<int, 64>;  // In zigzag order, each within +-16383.

// A baseline JPEG of any coefficients. Its quantisers are all 1, and a Huffman code is its symbol in `code_bits`.
class JpegMaker {
 public:
  // `sampling` has a byte for each component: how many blocks across, and how many down, in a nibble each.
  static std::string make(int width, int height, const std::vector<int>& sampling, const std::function<Block()>& next,
                          int code_bits = 9) {
    JpegMaker maker;
    maker.code_bits_ = code_bits;
    maker.put_headers(width, height, sampling);
    const int unit_width = 8 * (sampling[0] >> 4), unit_height = 8 * (sampling[0] & 15);
    std::vector<int> last_dc(sampling.size());
    for (int units = (width + unit_width - 1) / unit_width * ((height + unit_height - 1) / unit_height); units > 0;
         --units) {
      for (size_t i = 0; i < sampling.size(); ++i) {
        for (int blocks = (sampling[i] >> 4) * (sampling[i] & 15); blocks > 0; --blocks)
          maker.put_block(next(), last_dc[i]);
      }
    }
    maker.put_bits(0, 7);
    return maker.file_ + "\xff\xd9";
  }

 private:
  void put_segment(int marker, const std::vector<int>& bytes) {
    const int length = static_cast<int>(bytes.size()) + 2;
    for (const int byte : {0xff, marker, length >> 8, length}) file_ += static_cast<char>(byte);
    for (const int byte : bytes) file_ += static_cast<char>(byte);
  }

  void put_headers(int width, int height, const std::vector<int>& sampling) {
    std::vector<int> quantisers(65, 1);
    quantisers[0] = 0;
    put_segment(0xdb, quantisers);
    const int count = static_cast<int>(sampling.size());
    std::vector<int> frame = {8, height >> 8, height, width >> 8, width, count}, scan = {count};
    for (int i = 0; i < count; ++i) {
      frame.insert(frame.end(), {i + 1, sampling[i], 0});
      scan.insert(scan.end(), {i + 1, 0});
    }
    put_segment(0xc0, frame);
    for (const int table : {0x00, 0x10}) {
      std::vector<int> codes(17 + 255);
      codes[0] = table;
      codes[code_bits_] = 255;
      std::iota(codes.begin() + 17, codes.end(), 0);
      put_segment(0xc4, codes);
    }
    scan.insert(scan.end(), {0, 63, 0});
    put_segment(0xda, scan);
  }

  void put_bits(int bits, int count) {
    while (count-- > 0) {
      byte_ = byte_ << 1 | (bits >> count & 1);
      if (byte_ < 256) continue;
      file_ += static_cast<char>(byte_);
      if (byte_ == 511) file_ += '\0';
      byte_ = 1;
    }
  }

  void put_value(int zeros_before, int value) {
    const auto size = static_cast<int>(std::bit_width(static_cast<unsigned>(std::abs(value))));
    put_bits(zeros_before << 4 | size, code_bits_);
    put_bits(value < 0 ? value - 1 : value, size);
  }

  void put_block(const Block& block, int& last_dc) {
    put_value(0, block[0] - last_dc);
    last_dc = block[0];
    int zeros = 0;
    for (size_t i = 1; i < block.size(); ++i) {
      if (block[i] == 0 && zeros < 15) {
        ++zeros;
        continue;
      }
      put_value(zeros, block[i]);
      zeros = 0;
    }
    if (zeros > 0) put_value(0, 0);
  }

  std::string file_ = "\xff\xd8";
  int code_bits_ = 0;
  int byte_ = 1;  // The bits so far, behind a 1.
};

// Shares `total` out among `count` coefficients, with any signs.
Block random_block(int total, int count, std::mt19937& random) {
  Block block{};
  for (int i = 0; i < count; ++i) block[random() % 64] = (random() % 2 == 0 ? 1 : -1) * std::min(total / count, 16383);
  return block;
}

std::vector<Rgba8> pixels_of(const SampleGrid& grid) {
  std::vector<Rgba8> pixels;
  for (int y = 0; y < grid.height; ++y) {
    grid.visit_row(y, [&](int, auto pixel) {
      if constexpr (std::is_same_v<decltype(pixel), Rgba8>) pixels.push_back(pixel);
    });
  }
  return pixels;
}

bool decodes_as_scalar_stb_does(const std::string& file) {
  return pixels_of(decode_jpeg(file).grid()) == pixels_of(decode_jpeg_with_scalar_stb(file));
}

TEST_CASE("a JPEG of any size and subsampling has the scalar decoder's pixels") {
  std::mt19937 random(1);
  const std::vector<std::vector<int>> samplings = {{0x11},
                                                   {0x11, 0x11, 0x11},
                                                   {0x22, 0x11, 0x11},
                                                   {0x21, 0x11, 0x11},
                                                   {0x12, 0x11, 0x11},
                                                   {0x41, 0x11, 0x21},
                                                   {0x22, 0x21, 0x12},
                                                   {0x14, 0x12, 0x11},
                                                   {0x33, 0x11, 0x31},
                                                   {0x44, 0x22, 0x11}};
  for (const std::vector<int>& sampling : samplings) {
    for (int width = 1; width < 70; width += 1 + width / 20) {
      const int height = 1 + static_cast<int>(random() % 40);
      const std::string file = JpegMaker::make(width, height, sampling, [&] { return random_block(1200, 12, random); });
      CHECK_MESSAGE(decodes_as_scalar_stb_does(file), width, "x", height, ", sampling ", sampling[0]);
    }
  }
}

TEST_CASE("so has a damaged one, whose coefficients are on either side of what 16 bits can take") {
  std::mt19937 random(2);
  for (const int total : {2000, 4094, 4150, 5500, 8000, 20000, 1000000}) {
    for (const int count : {1, 2, 4, 8, 64}) {
      const std::string file = JpegMaker::make(256, 128, {0x11}, [&] { return random_block(total, count, random); });
      CHECK_MESSAGE(decodes_as_scalar_stb_does(file), total, " in ", count);
    }
  }
}

#if defined(STBI_SSE2) || defined(STBI_NEON)
TEST_CASE("stb's SIMD inverse DCT, left to itself, gets such a file wrong") {
  std::mt19937 random(3);
  const std::string file = JpegMaker::make(64, 64, {0x11}, [&] { return random_block(20000, 2, random); });
  SampleGrid grid;
  grid.samples = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()),
                                       &grid.width, &grid.height, nullptr, 4);
  REQUIRE(grid.samples != nullptr);
  grid.owner = std::shared_ptr<void>(grid.samples, stbi_image_free);
  grid.stride = grid.width * sizeof(Rgba8);
  CHECK((pixels_of(grid) != pixels_of(decode_jpeg_with_scalar_stb(file))));
}
#endif

TEST_CASE("Huffman codes of any length are read as stb reads them") {
  std::mt19937 random(4);
  for (int code_bits = 8; code_bits <= 16; ++code_bits) {
    const auto block = [&] { return random_block(1 << random() % 17, 1 << random() % 7, random); };
    CHECK_MESSAGE(decodes_as_scalar_stb_does(JpegMaker::make(90, 70, {0x22, 0x11, 0x11}, block, code_bits)), code_bits);
  }
}

TEST_CASE("a scan with a wrong byte has the scalar decoder's pixels, or is refused as it is there") {
  std::mt19937 random(5);
  const std::string sound = JpegMaker::make(32, 32, {0x22, 0x11, 0x11}, [&] { return random_block(900, 9, random); });
  const auto outcome = [](const std::string& file, const auto& decode) {
    try {
      measure_jpeg(file);  // stb must never see segments that this refuses.
      return pixels_of(decode());
    } catch (const Error&) {
      return std::vector<Rgba8>();
    }
  };
  for (size_t at = sound.find("\xff\xda"); at < sound.size(); ++at) {
    for (const int byte : {0, 0xff, static_cast<int>(random())}) {
      std::string file = sound;
      file[at] = static_cast<char>(byte);
      CHECK_MESSAGE((outcome(file, [&] { return decode_jpeg_with_stb(file).grid(); }) ==
                     outcome(file, [&] { return decode_jpeg_with_scalar_stb(file); })),
                    at);
    }
  }
}

TEST_CASE("a sound scan is read to its end without stb") {
  // The codes are 0 and 10. For DC they mean 0 and 2 bits; for AC, the block's end and one zero before 1 bit.
  const std::array<uint16_t, 2> codes = {0, 2};
  const std::array<uint8_t, 2> lengths = {1, 2}, dc_symbols = {0, 2}, ac_symbols = {0, 0x11};
  std::array<uint16_t, 64> quantisers{};
  quantisers.fill(5);
  const JpegComponent component{{JpegCode::Kind::dc, codes, lengths.data(), dc_symbols.data()},
                                {JpegCode::Kind::ac, codes, lengths.data(), ac_symbols.data()},
                                quantisers.data(),
                                1};
  JpegScan scan("\xb8\x3f\xff\xd9", {component});  // 10 11, 10 0, 0; then 0, 0.
  std::array<JpegBlock, 2> blocks{};
  REQUIRE(scan.read(blocks));
  CHECK(scan.is_finished());
  CHECK((blocks[0].coefficients == std::array<int16_t, 64>{15, 0, 0, 0, 0, 0, 0, 0, -5}));
  CHECK((blocks[1].coefficients == std::array<int16_t, 64>{15}));
  CHECK_FALSE(scan.read(blocks));
}

TEST_CASE("colour conversion equals stb's scalar one for all 2^24 inputs") {
  std::array<stbi_uc, 256> luma{}, blue{}, red{};
  std::iota(luma.begin(), luma.end(), 0);
  std::array<stbi_uc, 4 * 256> ours{}, scalar{};
  int rows_that_differ = 0;
  for (int chroma = 0; chroma < 65536; ++chroma) {
    blue.fill(static_cast<stbi_uc>(chroma));
    red.fill(static_cast<stbi_uc>(chroma >> 8));
    rgba_from_ycbcr(luma.data(), blue.data(), red.data(), 256, ours.data());
    stbi__YCbCr_to_RGB_row(scalar.data(), luma.data(), blue.data(), red.data(), 256, 4);
    rows_that_differ += ours == scalar ? 0 : 1;
  }
  CHECK(rows_that_differ == 0);
}

}  // namespace
}  // namespace tessera
