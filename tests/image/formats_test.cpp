#include <doctest/doctest.h>
#include <webp/encode.h>

#include <cstdlib>
#include <initializer_list>
#include <map>
#include <random>

#include "image/decode.hpp"
#include "image/png_writer.hpp"
#include "support/error_text.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

namespace tessera {
namespace {

using namespace std::string_literals;

// `ramps()`, saved by libjpeg at quality 92 with its chroma halved both ways.
constexpr std::string_view kRampsJpeg =
    "ffd8ffe000104a46494600010100000100010000ffdb004300030202020202030202020303030304060404040404080606050609080a0a09"
    "0809090a0c0f0c0a0b0e0b09090d110d0e0f101011100a0c12131210130f101010ffdb00430103030304030408040408100b090b10101010"
    "10101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010ffc0001108000d001303"
    "012200021101031101ffc40017000003010000000000000000000000000000070804ffc40023100001010704030000000000000000000000"
    "06020304052123a113324151011122ffc400160101010100000000000000000000000000040507ffc4001e11000201030500000000000000"
    "000000000103000621510207121722ffda000c03010002110311003f00cd225dedbd9187225dedbd923f91a8e3be6b91872251c77b66b929"
    "276e5381074651abf3612b072bbf3a4cdee3b0104e5491da4cd78ec06f5d27026e7a28d5f11613ffd9";

// Eight by eight pixels of full magenta and yellow ink.
constexpr std::string_view kCmykJpeg =
    "ffd8ffee000e41646f626500640000000000ffdb004300100b0c0e0c0a100e0d0e1211101318281a181616183123251d283a333d3c393338"
    "3740485c4e404457453738506d51575f626768673e4d71797064785c656763ffc000140800080008044311004d11005911004b1100ffc400"
    "14000100000000000000000000000000000007ffc40014100100000000000000000000000000000000ffda000e0443004d0059004b00003f"
    "00401f8fc80fffd9";

constexpr int kRampsWidth = 19, kRampsHeight = 13;

Image ramps() {
  Image image(kRampsWidth, kRampsHeight);
  for (int y = 0; y < kRampsHeight; ++y) {
    for (int x = 0; x < kRampsWidth; ++x) {
      image.at(x, y) = {static_cast<uint8_t>(40 + 9 * x), static_cast<uint8_t>(200 - 12 * y),
                        static_cast<uint8_t>(60 + 4 * x + 5 * y), 255};
    }
  }
  return image;
}

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  return bytes;
}

std::string little_words(std::initializer_list<uint32_t> words) {
  return {reinterpret_cast<const char*>(words.begin()), 4 * words.size()};
}

void append_to_string(void* string, void* bytes, int size) {
  static_cast<std::string*>(string)->append(static_cast<char*>(bytes), size);
}

std::string channel_bytes(const Image& image, std::initializer_list<uint8_t Rgba8::*> channels) {
  std::string bytes;
  for (const Rgba8& pixel : image.pixels()) {
    for (const auto channel : channels) bytes += static_cast<char>(pixel.*channel);
  }
  return bytes;
}

std::map<std::string, std::string> lossless_files(const Image& image) {
  std::map<std::string, std::string> files;
  const std::string rgb = channel_bytes(image, {&Rgba8::r, &Rgba8::g, &Rgba8::b});
  files["PNG"] = encode_png(image);
  stbi_write_bmp_to_func(append_to_string, &files["BMP"], kRampsWidth, kRampsHeight, 4, image.pixels().data());
  for (const int runs : {0, 1}) {
    stbi_write_tga_with_rle = runs;
    stbi_write_tga_to_func(append_to_string, &files[runs == 1 ? "TGA with runs" : "TGA"], kRampsWidth, kRampsHeight, 3,
                           rgb.data());
  }
  uint8_t* webp = nullptr;
  const size_t webp_size = WebPEncodeLosslessRGB(reinterpret_cast<const uint8_t*>(rgb.data()), kRampsWidth,
                                                 kRampsHeight, 3 * kRampsWidth, &webp);
  files["WebP"].assign(webp, webp + webp_size);
  WebPFree(webp);
  files["PPM"] = "P6\n# a comment\n19 13\n255\n" + rgb;
  std::string& text = files["text PPM"] = "P3 19 13 255\n";
  for (const char byte : rgb) text += std::to_string(static_cast<uint8_t>(byte)) + " ";
  files["PSD"] = from_hex("38425053000100000000000000030000000d0000001300080003") + std::string(14, '\0') +
                 channel_bytes(image, {&Rgba8::r}) + channel_bytes(image, {&Rgba8::g}) +
                 channel_bytes(image, {&Rgba8::b});
  files["PIC"] =
      from_hex("5380f634") + std::string(84, '\0') + "PICT" + from_hex("0013000d3f80000000030000000800e0") + rgb;
  return files;
}

std::string radiance_file(int width, const std::vector<float>& rgb) {
  std::string file;
  stbi_write_hdr_to_func(append_to_string, &file, width, static_cast<int>(rgb.size()) / 3 / width, 3, rgb.data());
  return file;
}

// A 2x1 canvas with a blue background, of which the frame covers one red pixel. It has no trailer.
std::string small_gif() { return "GIF89a" + from_hex("02000100800100ff00000000ff2c0000000001000100000202440100"); }

// Two grey pixels and a second channel, as runs. Its one layer makes that channel transparency if the count is -1.
std::string small_psd(const std::string& layer_count) {
  return from_hex(
      "3842505300010000000000000002000000010000000200080001"
      "0000000000000000"
      "0000000600000002" +
      layer_count +
      "0001"
      "00030002"
      "017ec0"
      "ff80");
}

std::map<std::string, std::string> files_of_every_format() {
  std::map<std::string, std::string> files = lossless_files(ramps());
  files["JPEG"] = from_hex(kRampsJpeg);
  files["PSD with runs"] = small_psd("ffff");
  files["GIF"] = small_gif();
  files["HDR"] = radiance_file(2, std::vector<float>(12, 3));
  files["HDR with runs"] = radiance_file(16, std::vector<float>(96, 3));
  return files;
}

Image read_bytes(std::string_view bytes) { return to_rgba8(decode_image(bytes, "picture.bin")); }

TEST_CASE("each lossless format gives the same picture") {
  for (const auto& file : lossless_files(ramps())) CHECK_MESSAGE((read_bytes(file.second) == ramps()), file.first);
}

TEST_CASE("every format's size is told by its header") {
  for (const auto& [format, file] : files_of_every_format()) {
    INFO(std::string(format));
    const ImageSize size = measure_image(file);
    const Image image = read_bytes(file);
    CHECK(size.width == image.width());
    CHECK(size.height == image.height());
  }
}

TEST_CASE("a file that is cut short is refused and named, unless it has lost only the mark of its end") {
  for (const auto& [format, file] : files_of_every_format()) {
    INFO(std::string(format));
    const Image whole = read_bytes(file);
    size_t misread = 0;
    for (size_t size = 0; size < file.size(); ++size) {
      const std::string part = file.substr(0, size);
      Image image;
      const std::string error = test::error_text([&] { image = read_bytes(part); });
      misread += error.starts_with("picture.bin: error: ") || image == whole ? 0 : 1;
    }
    // Text that is typed may end without a line break, so nothing shows that its last number has lost digits.
    CHECK(misread == (format == "text PPM" ? 2 : 0));
  }
}

TEST_CASE("a file with a wrong byte is refused or read the same way every time") {
  std::mt19937 random(3);
  for (const auto& original : files_of_every_format()) {
    for (int round = 0; round < 100; ++round) {
      std::string file = original.second;
      file[random() % std::min<size_t>(file.size(), 130)] = static_cast<char>(random() % 128);
      Image first;
      if (test::error_text([&] { first = read_bytes(file); }).empty()) CHECK((read_bytes(file) == first));
    }
  }
}

TEST_CASE("a JPEG decodes close to its original, and to the same bits everywhere") {
  const Image decoded = read_bytes(from_hex(kRampsJpeg));
  const Image original = ramps();
  uint64_t hash = 0;
  for (size_t i = 0; i < original.pixels().size(); ++i) {
    for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b}) {
      CHECK(std::abs(decoded.pixels()[i].*channel - original.pixels()[i].*channel) <= 10);
      hash = hash * 1'000'003 + decoded.pixels()[i].*channel;
    }
  }
  CHECK(hash == 8102724523413222376U);
}

TEST_CASE("a CMYK JPEG's inks are stored inverted") {
  const Rgba8 red = read_bytes(from_hex(kCmykJpeg)).at(0, 0);
  CHECK((red.r > 250 && red.g < 5 && red.b < 5));
}

TEST_CASE("JPEG files that stb would overrun on or misname are stopped first") {
  const auto changed = [](std::string_view marker, size_t offset, char byte) {
    std::string file = from_hex(kRampsJpeg);
    file[file.find(marker) + offset] = byte;
    return file;
  };
  CHECK_REFUSED(read_bytes(changed("\xff\xc0", 1, '\xc9')), "arithmetic");
  CHECK_REFUSED(read_bytes(changed("\xff\xc0", 4, 12)), "more than 8 bits");
  CHECK_REFUSED(read_bytes(changed("\xff\xc0", 5, 0x50)), "limit of 16384");
  CHECK_REFUSED(read_bytes(changed("\xff\xc0", 14, 0x31)), "subsampling");
  CHECK_REFUSED(read_bytes(changed("\xff\xc4", 20, '\xff')), "Huffman");
}

TEST_CASE("PGM samples are big-endian, and scaled by their maximum") {
  const auto grey = [](const std::string& file) { return to_rgba16(decode_image(file, "")).pixels[0].g; };
  CHECK(grey("P5 1 1 65535\n\x12\x34") == 0x1234);
  CHECK(grey("P5 1 1 1023\n\x03\xff") == 65535);
  CHECK(grey("P5 1 1 15\n\x05") == 65535 / 3);
  CHECK(grey("P5 1 1 255\n\n") == 10 * 257);
  CHECK_REFUSED(grey("P5 1 1 15\n\x10"), "maximum");
  CHECK_REFUSED(grey("P5 1 1 0\n\x10"), "maximum");
  CHECK_REFUSED(grey("P5 16000 16000 255\n\x10"), "cannot hold");
  CHECK(read_bytes("P5 1 1 65535\n\x12\xff").at(0, 0).g == 0x13);
}

TEST_CASE("Radiance keeps light above 1, with and without runs") {
  for (const int width : {2, 200}) {
    std::vector<float> rgb;
    for (int i = 0; i < 2 * width; ++i) rgb.insert(rgb.end(), {64, static_cast<float>(i % 100), i < width ? 0.5F : 8});
    const SampleGrid grid = decode_samples(radiance_file(width, rgb), "");
    REQUIRE(grid.type == SampleType::float32);
    CHECK(std::memcmp(grid.samples, rgb.data(), rgb.size() * sizeof(float)) == 0);
  }
  CHECK(read_bytes(radiance_file(1, {4, 0.5F, 0})).at(0, 0) == Rgba8{255, 188, 0, 255});
}

TEST_CASE("a TGA may run from right to left, and pad its pixels with zeros") {
  const Image image =
      read_bytes(from_hex("000002000000000000000000020001002010"
                          "0102030004050600"));
  CHECK(image.at(0, 0) == Rgba8{6, 5, 4, 255});
  CHECK(image.at(1, 0) == Rgba8{3, 2, 1, 255});
}

TEST_CASE("a BMP's masks and palette are honoured") {
  const std::string masked = "BM" + little_words({74, 0, 70, 56, 1, 1, 0x200001, 3, 4, 0, 0, 0, 0}) +
                             little_words({0xff000000, 0xff0000, 0xff00, 0xff, 0x01020304});
  CHECK(read_bytes(masked).at(0, 0) == Rgba8{1, 2, 3, 4});
  const std::string indexed = "BM" + little_words({66, 0, 62, 40, 1, 1, 0x80001, 0, 4, 0, 0, 2, 0, 0, 0x102030});
  CHECK(read_bytes(indexed + little_words({1})).at(0, 0) == Rgba8{0x10, 0x20, 0x30, 255});
  CHECK_REFUSED(read_bytes(indexed + little_words({2})), "palette");
}

TEST_CASE("a PSD's extra channel is transparency only if its layers say so") {
  const Image clear = read_bytes(small_psd("ffff"));
  CHECK(clear.at(0, 0) == Rgba8{0, 0, 0, 128});
  CHECK(clear.at(1, 0) == Rgba8{129, 129, 129, 128});
  CHECK(read_bytes(small_psd("0001")).at(1, 0) == Rgba8{192, 192, 192, 255});
}

TEST_CASE("what a GIF's frame leaves uncovered is clear") {
  const Image image = read_bytes(small_gif());
  CHECK(image.at(0, 0) == Rgba8{255, 0, 0, 255});
  CHECK(image.at(1, 0).a == 0);
}

TEST_CASE("other files are refused by name") {
  CHECK_REFUSED(read_bytes("....ftypavif"), "AVIF images are not supported");
  CHECK_REFUSED(read_bytes("II+\0...."s), "BigTIFF");
  CHECK_REFUSED(read_bytes(""), "empty");
  CHECK_REFUSED(read_bytes("version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
  CHECK_REFUSED(read_bytes("\x89PNG\n\x1a\n...."), "copied as text");
  CHECK_REFUSED(read_bytes("<!DOCTYPE html><title>404</title>"), "it starts with \"<!DOCTYPE html");
}

}  // namespace
}  // namespace tessera
