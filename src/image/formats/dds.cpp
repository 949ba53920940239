// The largest level of a DirectDraw Surface: plain pixels, or blocks of 4x4 in the formats BC1 to BC5.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

enum class DdsFormat { bc1, bc2, bc3, bc4, bc5, plain };

struct DdsLayout {
  DdsFormat format = DdsFormat::plain;
  size_t start = 128;
  size_t pixel_bytes = 4;
  std::array<uint32_t, 4> masks{};  // Red, green, blue and alpha.
};

using DdsPixel = std::array<uint8_t, 4>;
using DdsBlock = std::array<DdsPixel, 16>;

// Direct3D 10's longer header names a DXGI_FORMAT.
DdsLayout dxgi_layout(uint32_t number) {
  constexpr size_t kStart = 148;
  constexpr uint32_t kFirstBc1 = 70, kSignedBc4 = 81, kSignedBc5 = 84;
  if (number >= kFirstBc1 && number < kSignedBc5 && number != kSignedBc4) {
    return {static_cast<DdsFormat>((number - kFirstBc1) / 3), kStart};
  }
  if (is_one_of(number, {27, 28, 29})) return {.start = kStart, .masks = {0xff, 0xff00, 0xff0000, 0xff000000}};
  if (is_one_of(number, {87, 90, 91})) return {.start = kStart, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}};
  if (is_one_of(number, {88, 92, 93})) return {.start = kStart, .masks = {0xff0000, 0xff00, 0xff, 0}};
  fail_image_unsupported("DDS files other than plain ones and BC1 to BC5");
}

DdsLayout dds_layout(std::string_view bytes) {
  constexpr uint32_t kAlpha = 0x1, kNamed = 0x4, kRgb = 0x40, kLuminance = 0x20000, kCubeOrVolume = 0x200200;
  if ((little_endian_at(bytes, 112, 4) & kCubeOrVolume) != 0) fail_image_unsupported("DDS cube maps and volumes");
  const uint32_t flags = little_endian_at(bytes, 80, 4), bits = little_endian_at(bytes, 88, 4);
  if ((flags & kNamed) != 0) {
    const std::string_view name = bytes.substr(84, 4);
    if (name == "DXT1") return {DdsFormat::bc1};
    if (name == "DXT3") return {DdsFormat::bc2};
    if (name == "DXT5") return {DdsFormat::bc3};
    if (name == "ATI1" || name == "BC4U") return {DdsFormat::bc4};
    if (name == "ATI2" || name == "BC5U") return {DdsFormat::bc5};
    return dxgi_layout(name == "DX10" ? little_endian_at(bytes, 128, 4) : 0);
  }
  if ((flags & (kRgb | kLuminance)) == 0 || !is_one_of(bits, {8, 16, 24, 32})) return dxgi_layout(0);
  DdsLayout layout{.pixel_bytes = bits / 8};
  for (size_t i = 0; i < 4; ++i) layout.masks[i] = little_endian_at(bytes, 92 + 4 * i, 4);
  if ((flags & kLuminance) != 0) {
    // Pillow 9 writes a byte of grey, but the bit count and masks of RGB.
    if (bits >= 24 && layout.masks[0] == 0xff0000) layout.pixel_bytes -= 2;
    // Writers disagree about these masks, but grey always comes first.
    const uint32_t all = UINT32_MAX >> (32 - 8 * layout.pixel_bytes);
    const uint32_t grey = (flags & kAlpha) != 0 ? all >> 4 * layout.pixel_bytes : all;
    layout.masks = {grey, grey, grey, all - grey};
  }
  if ((flags & kAlpha) == 0) layout.masks[3] = 0;
  return layout;
}

DdsPixel unmask(uint32_t bits, const std::array<uint32_t, 4>& masks) {
  DdsPixel pixel = {0, 0, 0, 255};
  for (size_t i = 0; i < masks.size(); ++i) {
    if (masks[i] != 0) pixel[i] = static_cast<uint8_t>((uint64_t{bits & masks[i]} * 255 + masks[i] / 2) / masks[i]);
  }
  return pixel;
}

// Two colours of 5, 6 and 5 bits, and two bits a pixel that choose one of them or a mix.
void read_color_block(std::string_view bytes, bool may_cut_out, DdsBlock& block) {
  const uint32_t first = little_endian_at(bytes, 0, 2), second = little_endian_at(bytes, 2, 2);
  const auto widened = [](uint32_t color) {
    const auto channel = [color](int shift, int bits) {
      const uint32_t high = (color >> shift << (8 - bits)) & 255;
      return static_cast<uint8_t>(high | high >> bits);
    };
    return DdsPixel{channel(11, 5), channel(5, 6), channel(0, 5), 255};
  };
  std::array<DdsPixel, 4> colors = {widened(first), widened(second)};
  const bool cuts_out = may_cut_out && first <= second;
  for (size_t i = 0; i < 4; ++i) {
    const int a = colors[0][i], b = colors[1][i];
    colors[2][i] = static_cast<uint8_t>(cuts_out ? (a + b) / 2 : (2 * a + b) / 3);
    colors[3][i] = static_cast<uint8_t>(cuts_out ? 0 : (a + 2 * b) / 3);
  }
  const uint32_t choices = little_endian_at(bytes, 4, 4);
  for (size_t i = 0; i < block.size(); ++i) block[i] = colors[choices >> 2 * i & 3];
}

// Two levels, and three bits a pixel that choose one of them or a step between.
void read_channel_block(std::string_view bytes, size_t channel, DdsBlock& block) {
  const uint32_t first = little_endian_at(bytes, 0, 1), second = little_endian_at(bytes, 1, 1);
  std::array<uint32_t, 8> levels = {first, second, 0, 0, 0, 0, 0, 255};
  const uint32_t steps = first > second ? 7 : 5;
  for (uint32_t step = 1; step < steps; ++step) levels[step + 1] = ((steps - step) * first + step * second) / steps;
  const uint64_t choices = little_endian_at(bytes, 2, 3) | uint64_t{little_endian_at(bytes, 5, 3)} << 24;
  for (size_t i = 0; i < block.size(); ++i) block[i][channel] = static_cast<uint8_t>(levels[choices >> 3 * i & 7]);
}

// BC5 is for normal maps, and leaves out the z of each unit vector.
uint8_t normal_z(const DdsPixel& pixel) {
  const int x = 2 * pixel[0] - 255, y = 2 * pixel[1] - 255;
  return static_cast<uint8_t>(128 + std::sqrt(std::max(255 * 255 - x * x - y * y, 0)) / 2);
}

DdsBlock read_dds_block(DdsFormat format, std::string_view bytes) {
  DdsBlock block{};
  if (format == DdsFormat::bc1) {
    read_color_block(bytes, true, block);
  } else if (format == DdsFormat::bc2) {
    read_color_block(bytes.substr(8), false, block);
    for (size_t i = 0; i < block.size(); ++i) {
      block[i][3] = static_cast<uint8_t>(17 * (little_endian_at(bytes, i / 2, 1) >> i % 2 * 4 & 15));
    }
  } else if (format == DdsFormat::bc3) {
    read_color_block(bytes.substr(8), false, block);
    read_channel_block(bytes, 3, block);
  } else if (format == DdsFormat::bc4) {
    read_channel_block(bytes, 0, block);
    for (DdsPixel& pixel : block) pixel = {pixel[0], pixel[0], pixel[0], 255};
  } else {
    read_channel_block(bytes, 0, block);
    read_channel_block(bytes.substr(8), 1, block);
    for (DdsPixel& pixel : block) pixel = {pixel[0], pixel[1], normal_z(pixel), 255};
  }
  return block;
}

void read_dds_blocks(DdsFormat format, std::string_view bytes, const SampleGrid& grid) {
  const size_t block_bytes = format == DdsFormat::bc1 || format == DdsFormat::bc4 ? 8 : 16;
  for (int top = 0; top < grid.height; top += 4) {
    for (int left = 0; left < grid.width; left += 4, bytes.remove_prefix(block_bytes)) {
      if (bytes.size() < block_bytes) fail_image_cut_short();
      const DdsBlock block = read_dds_block(format, bytes);
      const size_t size = std::min(4, grid.width - left) * sizeof(DdsPixel);
      for (int y = 0; y < std::min(4, grid.height - top); ++y) {
        std::memcpy(grid.row(top + y) + left * sizeof(DdsPixel), &block[4 * y], size);
      }
    }
  }
}

}  // namespace

ImageSize measure_dds(std::string_view bytes) {
  return {little_endian_at(bytes, 16, 4), little_endian_at(bytes, 12, 4)};
}

SampleGrid decode_dds(std::string_view bytes) {
  const DdsLayout layout = dds_layout(bytes);
  const auto [width, height] = measure_dds(bytes);
  bytes.remove_prefix(std::min(layout.start, bytes.size()));
  check_image_size(width, height, bytes, 2);
  SampleGrid grid = SampleGrid::allocate(static_cast<int>(width), static_cast<int>(height), 4, SampleType::uint8);
  if (layout.format != DdsFormat::plain) {
    read_dds_blocks(layout.format, bytes, grid);
    return grid;
  }
  for (int64_t i = 0; i < width * height; ++i) {
    const DdsPixel pixel = unmask(little_endian_at(bytes, i * layout.pixel_bytes, layout.pixel_bytes), layout.masks);
    std::ranges::copy(pixel, grid.samples + i * sizeof(pixel));
  }
  return grid;
}

}  // namespace tessera
