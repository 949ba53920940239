// The flattened picture of a Photoshop file. stb_image takes any fourth channel for transparency, and lets dark
// see-through colours wrap around to bright ones.
#include <algorithm>

#include "image/formats/compression.hpp"
#include "image/formats/formats.hpp"

namespace tessera {
namespace {

// The file has one channel after another.
void read_psd_planes(std::string_view file, size_t at, bool is_packed, const SampleGrid& grid) {
  const auto sample_bytes = static_cast<size_t>(grid.type);
  std::string row(grid.width * sample_bytes, '\0');
  std::string_view rest = file.substr(std::min(at, file.size()));
  for (int channel = 0; channel < grid.channels; ++channel) {
    for (int y = 0; y < grid.height; ++y) {
      if (is_packed) {
        unpack_bits(rest, row);
      } else {
        if (row.size() > rest.size()) fail_image_cut_short();
        rest.remove_prefix(rest.copy(row.data(), row.size()));
      }
      for (int x = 0; x < grid.width; ++x) {
        std::copy_n(&row[x * sample_bytes], sample_bytes, grid.row(y) + (x * grid.channels + channel) * sample_bytes);
      }
    }
  }
}

// See-through colours are stored as they would look over white.
void remove_white_matte(const SampleGrid& grid) {
  const auto size = static_cast<size_t>(grid.type);
  const uint32_t white = (1U << 8 * size) - 1;
  const std::string_view samples(reinterpret_cast<const char*>(grid.samples), grid.stride * grid.height);
  for (size_t pixel = 0; pixel < samples.size(); pixel += grid.pixel_bytes()) {
    const size_t alpha_at = pixel + grid.pixel_bytes() - size;
    const uint32_t alpha = big_endian_at(samples, alpha_at, size);
    for (size_t at = pixel; alpha > 0 && at < alpha_at; at += size) {
      const uint32_t darkness = std::min(white - big_endian_at(samples, at, size), alpha);
      const uint32_t value = white - (darkness * white + alpha / 2) / alpha;
      for (size_t i = 0; i < size; ++i) grid.samples[at + i] = static_cast<uint8_t>(value >> 8 * (size - 1 - i));
    }
  }
}

// A channel after the colours is transparency if the count of layers is negative, and else a saved selection.
bool has_psd_transparency(std::string_view layer_section) {
  constexpr std::string_view kLayersOf16Bits = "8BIMLr16";
  if (layer_section.size() < 10) return false;
  if (big_endian_at(layer_section, 4, 4) > 0) return big_endian_at(layer_section, 8, 1) >= 0x80;
  const size_t block = layer_section.find(kLayersOf16Bits);
  return block != std::string_view::npos && big_endian_at(layer_section, block + kLayersOf16Bits.size() + 4, 1) >= 0x80;
}

// `color(pixel, channel)` gives each sample of an 8-bit RGB picture.
template <typename Color>
SampleGrid rgb_from(const SampleGrid& grid, const Color& color) {
  SampleGrid rgb = SampleGrid::allocate(grid.width, grid.height, 3, SampleType::uint8);
  for (size_t i = 0; i < rgb.stride * rgb.height; ++i) {
    rgb.samples[i] = static_cast<uint8_t>(color(grid.samples + i / 3 * grid.pixel_bytes(), i % 3));
  }
  return rgb;
}

}  // namespace

ImageSize measure_psd(std::string_view bytes) { return {big_endian_at(bytes, 18, 4), big_endian_at(bytes, 14, 4)}; }

SampleGrid decode_psd(std::string_view bytes) {
  constexpr uint32_t kGreyMode = 1, kIndexedMode = 2, kRgbMode = 3, kCmykMode = 4, kDuotoneMode = 8;
  constexpr size_t kHeaderSize = 26;
  const size_t channels = big_endian_at(bytes, 12, 2);
  const uint32_t height = big_endian_at(bytes, 14, 4);
  const uint32_t width = big_endian_at(bytes, 18, 4);
  const uint32_t bits = big_endian_at(bytes, 22, 2);
  const uint32_t mode = big_endian_at(bytes, 24, 2);
  const size_t colors = mode == kCmykMode ? 4 : (mode == kRgbMode ? 3 : 1);
  const bool is_direct = is_one_of(mode, {kGreyMode, kRgbMode, kDuotoneMode});  // A duotone is stored as its greys.
  const bool is_known = is_direct ? bits == 8 || bits == 16 : bits == 8 && is_one_of(mode, {kIndexedMode, kCmykMode});
  if (big_endian_at(bytes, 4, 2) != 1 || !is_known) {
    fail_image_unsupported("PSD files other than grey and RGB of 8 or 16 bits, and indexed and CMYK of 8,");
  }
  if (channels < colors) fail_image_damaged("it has too few channels");
  check_image_size(width, height, bytes, 64);

  const auto after_section = [&](size_t start) { return start + 4 + big_endian_at(bytes, start, 4); };
  const size_t layers = after_section(after_section(kHeaderSize));
  const size_t picture = after_section(layers);
  const uint32_t compression = big_endian_at(bytes, picture, 2);
  if (compression > 1) fail_image_unsupported("ZIP-compressed PSD files");
  const bool has_alpha = is_direct && channels > colors && has_psd_transparency(bytes.substr(layers, picture - layers));

  SampleGrid grid = SampleGrid::allocate(static_cast<int>(width), static_cast<int>(height),
                                         static_cast<int>(colors) + (has_alpha ? 1 : 0),
                                         bits == 8 ? SampleType::uint8 : SampleType::uint16_big_endian);
  const size_t row_lengths = compression == 1 ? 2 * channels * height : 0;
  read_psd_planes(bytes, picture + 2 + row_lengths, compression == 1, grid);
  if (has_alpha) remove_white_matte(grid);
  if (is_direct) return grid;
  return rgb_from(grid, [&](const uint8_t* pixel, size_t channel) {
    // The palette has all reds first, and inks are stored as the light that they leave.
    if (mode == kIndexedMode) return big_endian_at(bytes, kHeaderSize + 4 + 256 * channel + pixel[0], 1);
    return (pixel[channel] * pixel[3] + 127U) / 255;
  });
}

}  // namespace tessera
