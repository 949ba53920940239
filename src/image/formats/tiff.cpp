// The first picture of a TIFF file, by TIFF 6.0 and Adobe's Technical Note 3. Debian's static libtiff needs eight more
// libraries, one of which (JBIG-KIT) would put the program under the GPL.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <map>
#include <numeric>
#include <vector>

#include "base/memory.hpp"
#include "image/formats/compression.hpp"
#include "image/formats/formats.hpp"
#include "image/formats/grey_numbers.hpp"

namespace tessera {
namespace {

enum class TiffTag : uint16_t {
  width = 256,
  height = 257,
  bits_per_sample = 258,
  compression = 259,
  photometric = 262,
  fill_order = 266,
  strip_offsets = 273,
  orientation = 274,
  samples_per_pixel = 277,
  rows_per_strip = 278,
  planar_configuration = 284,
  predictor = 317,
  color_map = 320,
  tile_width = 322,
  tile_height = 323,
  tile_offsets = 324,
  extra_samples = 338,
  sample_format = 339,
  gdal_no_data = 42113,
};

enum class TiffCompression : uint32_t { none = 1, lzw = 5, deflate = 8, pack_bits = 32773, old_deflate = 32946 };
enum class TiffColors : uint32_t { white_is_zero = 0, black_is_zero = 1, rgb = 2, palette = 3, cmyk = 5 };
enum class TiffPredictor : uint32_t { none = 1, differences = 2, differences_of_bytes = 3 };
enum class TiffFormat : uint32_t { unsigned_integer = 1, signed_integer = 2, floating = 3 };

// The fields of the first directory that hold unsigned numbers or text.
class TiffFields {
 public:
  explicit TiffFields(std::string_view bytes) : bytes_(bytes) {
    constexpr size_t kEntrySize = 12;
    constexpr std::array<size_t, 5> kSizeOfType = {0, 1, 1, 2, 4};
    const size_t directory = number_at(4, 4);
    for (size_t i = 0, count = number_at(directory, 2); i < count; ++i) {
      const size_t entry = directory + 2 + i * kEntrySize, type = number_at(entry + 2, 2);
      if (type >= kSizeOfType.size() || kSizeOfType[type] == 0) continue;
      Field field{.start = entry + 8, .count = number_at(entry + 4, 4), .size = kSizeOfType[type]};
      if (field.count * field.size > 4) field.start = number_at(field.start, 4);
      fields_[static_cast<TiffTag>(number_at(entry, 2))] = field;
    }
  }

  uint32_t item(TiffTag tag, size_t index = 0) const {
    if (index >= count(tag)) fail_image_damaged("its tag " + std::to_string(static_cast<int>(tag)) + " is incomplete");
    const Field& field = fields_.at(tag);
    return number_at(field.start + index * field.size, field.size);
  }

  // NaN if the field is absent or spells no number.
  double number_in_text(TiffTag tag) const {
    double number = std::numeric_limits<double>::quiet_NaN();
    if (count(tag) == 0) return number;
    const std::string_view text = bytes_.substr(std::min(fields_.at(tag).start, bytes_.size()), count(tag));
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  }

  uint32_t value_or(TiffTag tag, uint32_t absent) const { return count(tag) > 0 ? item(tag) : absent; }
  size_t count(TiffTag tag) const { return fields_.contains(tag) ? fields_.at(tag).count : 0; }
  bool is_big_endian() const { return bytes_[0] == 'M'; }

 private:
  struct Field {
    size_t start = 0, count = 0, size = 0;
  };

  uint32_t number_at(size_t offset, size_t size) const {
    return is_big_endian() ? big_endian_at(bytes_, offset, size) : little_endian_at(bytes_, offset, size);
  }

  std::string_view bytes_;
  std::map<TiffTag, Field> fields_;
};

float float_of(double value) {
  constexpr double kMost = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kMost, kMost));
}

// What a pixel's samples mean.
class TiffPixels {
 public:
  explicit TiffPixels(const TiffFields& fields)
      : bits(fields.value_or(TiffTag::bits_per_sample, 1)),
        samples(fields.value_or(TiffTag::samples_per_pixel, 1)),
        format(static_cast<TiffFormat>(fields.value_or(TiffTag::sample_format, 1))),
        colors_(static_cast<TiffColors>(fields.value_or(TiffTag::photometric, 0))),
        inks_(colors_ == TiffColors::cmyk ? 4 : (colors_ == TiffColors::rgb ? 3 : 1)) {
    constexpr uint32_t kMostSamples = 8, kPremultipliedAlpha = 1, kStraightAlpha = 2;
    check_format();
    for (size_t i = 1; i < fields.count(TiffTag::bits_per_sample); ++i) {
      if (fields.item(TiffTag::bits_per_sample, i) != bits) fail_image_unsupported("TIFF files of mixed depths");
    }
    if (colors_ > TiffColors::palette && colors_ != TiffColors::cmyk) {
      fail_image_unsupported("TIFF files other than grey, RGB, indexed and CMYK (such as those with JPEG inside)");
    }
    if (samples < inks_ || samples > kMostSamples) {
      fail_image_damaged("it has " + std::to_string(samples) + " samples a pixel");
    }
    const uint32_t extra = samples > inks_ ? fields.value_or(TiffTag::extra_samples, kStraightAlpha) : 0;
    has_alpha_ = extra != 0;
    is_premultiplied_ = extra == kPremultipliedAlpha;
    for (size_t i = 0; colors_ == TiffColors::palette && i < size_t{3} << bits; ++i) {
      palette_.push_back(fields.item(TiffTag::color_map, i) % 65536 >> (bits == 16 ? 0 : 8));
    }
  }

  // Whether the samples are measurements, with no white of their own. Those are for `number`, and others for `convert`.
  bool are_numbers() const { return format != TiffFormat::unsigned_integer || bits > 16; }
  bool may_be_numbers() const { return bits == 16 && samples == 1 && colors_ == TiffColors::black_is_zero; }
  bool is_zero_white() const { return colors_ == TiffColors::white_is_zero; }

  float number(uint64_t word) const {
    const auto low = static_cast<uint32_t>(word);
    if (format == TiffFormat::unsigned_integer) return static_cast<float>(bits == 16 ? low & 0xffff : low);
    if (format == TiffFormat::floating)
      return bits == 32 ? std::bit_cast<float>(low) : float_of(std::bit_cast<double>(word));
    return static_cast<float>(bits == 16 ? static_cast<int16_t>(low) : static_cast<int32_t>(low));
  }

  SampleGrid allocate(int width, int height) const {
    return SampleGrid::allocate(width, height, color_channels() + (has_alpha_ ? 1 : 0),
                                bits == 16 ? SampleType::uint16_big_endian : SampleType::uint8);
  }

  void convert(const uint16_t* pixel, uint8_t* out) const {
    const uint32_t full = bits == 16 ? 65535 : 255, step = full / ((1U << bits) - 1);
    const auto put = [&](uint32_t value) {
      if (bits == 16) *out++ = static_cast<uint8_t>(value >> 8);
      *out++ = static_cast<uint8_t>(value);
    };
    const uint32_t alpha = has_alpha_ ? pixel[inks_] * step : full;
    for (int channel = 0; channel < color_channels(); ++channel) {
      uint32_t value = palette_.empty() ? pixel[channel] * step : palette_[(channel << bits) + pixel[0]];
      if (colors_ == TiffColors::white_is_zero) value = full - value;
      if (colors_ == TiffColors::cmyk) value = ((full - value) * (full - pixel[3] * step) + full / 2) / full;
      put(is_premultiplied_ && alpha > 0 ? std::min((value * full + alpha / 2) / alpha, full) : value);
    }
    if (has_alpha_) put(alpha);
  }

  const uint32_t bits, samples;
  const TiffFormat format;

 private:
  void check_format() const {
    const bool is_known = (format == TiffFormat::unsigned_integer && is_one_of(bits, {1, 2, 4, 8, 16, 32})) ||
                          (format == TiffFormat::signed_integer && is_one_of(bits, {16, 32})) ||
                          (format == TiffFormat::floating && is_one_of(bits, {32, 64}));
    if (!is_known) fail_image_unsupported("TIFF files with this kind of " + std::to_string(bits) + "-bit samples");
    if (are_numbers() && (samples != 1 || color_channels() != 1)) {
      fail_image_unsupported("TIFF files of floats, signed or 32-bit samples that are not plain grey");
    }
  }

  int color_channels() const { return colors_ <= TiffColors::black_is_zero ? 1 : 3; }

  const TiffColors colors_;
  const uint32_t inks_;  // The samples that make the colour.
  bool has_alpha_ = false, is_premultiplied_ = false;
  std::vector<uint32_t> palette_;  // All reds, all greens, all blues.
};

// The picture is stored in tiles, or in strips, which are tiles of its full width. Each holds all samples of its
// pixels, or there is one for each plane of samples.
class TiffReader {
 public:
  TiffReader(std::string_view bytes, const TiffFields& fields)
      : bytes_(bytes),
        fields_(fields),
        pixels_(fields),
        width_(fields.item(TiffTag::width)),
        height_(fields.item(TiffTag::height)),
        is_tiled_(fields.count(TiffTag::tile_offsets) > 0),
        tile_width_(is_tiled_ ? fields.item(TiffTag::tile_width) : width_),
        tile_height_(is_tiled_ ? fields.item(TiffTag::tile_height)
                               : std::min<size_t>(fields.value_or(TiffTag::rows_per_strip, UINT32_MAX), height_)),
        planes_(fields.value_or(TiffTag::planar_configuration, 1) == 2 ? pixels_.samples : 1),
        row_bytes_((tile_width_ * (pixels_.samples / planes_) * pixels_.bits + 7) / 8),
        orientation_(fields.value_or(TiffTag::orientation, 1)),
        compression_(static_cast<TiffCompression>(fields.value_or(TiffTag::compression, 1))) {
    // The differences of neighbours are stored only where they are then compressed by LZW or deflate.
    const bool may_predict = compression_ != TiffCompression::none && compression_ != TiffCompression::pack_bits;
    if (may_predict) predictor_ = static_cast<TiffPredictor>(fields.value_or(TiffTag::predictor, 1));
  }

  SampleGrid read(Elevations* elevations) {
    constexpr double kMostPixelsPerByte = 8 * 4096, kMostBytesPerByte = 4096;  // Above LZW's best.
    check_image_size(static_cast<int64_t>(width_), static_cast<int64_t>(height_), bytes_, kMostPixelsPerByte);
    if (std::min(tile_width_, tile_height_) == 0 || std::max(tile_width_, tile_height_) > kMaxLongImageSide) {
      fail_image_damaged("its tiles are " + std::to_string(tile_width_) + "x" + std::to_string(tile_height_));
    }
    if (orientation_ > 4) fail_image_unsupported("TIFF files that are stored on their side");
    if (fields_.value_or(TiffTag::fill_order, 1) != 1) fail_image_unsupported("TIFF files with reversed bits");
    if (static_cast<double>(across() * down() * planes_ * tile_height_ * row_bytes_) >
        kMostBytesPerByte * static_cast<double>(bytes_.size())) {
      fail_image_cut_short();
    }
    const bool is_elevation = elevations != nullptr && (elevations->wanted || fields_.count(TiffTag::gdal_no_data) > 0);
    if (pixels_.are_numbers() || (is_elevation && pixels_.may_be_numbers())) return read_numbers(elevations);

    SampleGrid grid = pixels_.allocate(static_cast<int>(width_), static_cast<int>(height_));
    for_each_row([&](const char* row, size_t left, size_t y, size_t columns) {
      gather_row(row, columns);
      for (size_t x = 0; x < columns; ++x) {
        pixels_.convert(&row_[x * pixels_.samples], grid.samples + place_of(left + x, y) * grid.pixel_bytes());
      }
    });
    return grid;
  }

 private:
  size_t across() const { return (width_ + tile_width_ - 1) / tile_width_; }
  size_t down() const { return (height_ + tile_height_ - 1) / tile_height_; }

  // The number of a stored pixel in the upright picture.
  size_t place_of(size_t x, size_t y) const {
    const bool from_right = orientation_ == 2 || orientation_ == 3, from_bottom = orientation_ >= 3;
    return (from_bottom ? height_ - 1 - y : y) * width_ + (from_right ? width_ - 1 - x : x);
  }

  // Calls `visit(bytes, left, y, columns)` for each row of each tile, with the bytes of its first plane.
  template <typename Visit>
  void for_each_row(const Visit& visit) const {
    const size_t tiles = across() * down(), tile_bytes = tile_height_ * row_bytes_;
    Buffer<char> unpacked(planes_ * tile_bytes);
    for (size_t tile = 0; tile < tiles; ++tile) {
      const size_t left = tile % across() * tile_width_, top = tile / across() * tile_height_;
      const size_t rows = std::min(tile_height_, height_ - top);
      for (size_t plane = 0; plane < planes_; ++plane) {
        unpack(plane * tiles + tile, {&unpacked[plane * tile_bytes], tile_bytes},
               is_tiled_ ? tile_bytes : rows * row_bytes_);
      }
      for (size_t y = 0; y < rows; ++y) {
        visit(&unpacked[y * row_bytes_], left, top + y, std::min(tile_width_, width_ - left));
      }
    }
  }

  SampleGrid read_numbers(Elevations* elevations) const {
    const float no_data = float_of(fields_.number_in_text(TiffTag::gdal_no_data));
    const size_t size = pixels_.bits / 8;
    // This predictor puts the highest bytes of all of a row's samples first, then the next highest.
    const bool is_by_byte = predictor_ == TiffPredictor::differences_of_bytes, is_big = fields_.is_big_endian();
    Buffer<float> values(width_ * height_);
    for_each_row([&](char* row, size_t left, size_t y, size_t columns) {
      auto* const bytes = reinterpret_cast<uint8_t*>(row);
      if (is_by_byte) std::partial_sum(bytes, bytes + row_bytes_, bytes);
      uint64_t word = 0;
      for (size_t x = 0; x < columns; ++x) {
        uint64_t stored = 0;
        for (size_t i = 0; i < size; ++i) {
          stored = stored << 8 | bytes[is_by_byte ? i * tile_width_ + x : x * size + (is_big ? i : size - 1 - i)];
        }
        word = predictor_ == TiffPredictor::differences ? word + stored : stored;
        const float value = pixels_.number(word);
        values[place_of(left + x, y)] = value == no_data ? std::numeric_limits<float>::quiet_NaN() : value;
      }
    });
    return grey_of_numbers({.width = static_cast<int>(width_),
                            .height = static_cast<int>(height_),
                            .values = {values.data(), values.size()},
                            .are_floats = pixels_.format == TiffFormat::floating,
                            .is_zero_white = pixels_.is_zero_white()},
                           elevations);
  }

  // Every compression marks its own end or is read only as far as `needed`, so the stated lengths, which old programs
  // get wrong, are of no use. No writer doubles a tile's size, and without that bound each tile could run through one
  // long stream that holds nothing.
  void unpack(size_t tile, std::span<char> room, size_t needed) const {
    const size_t start = fields_.item(is_tiled_ ? TiffTag::tile_offsets : TiffTag::strip_offsets, tile);
    if (start == 0) fail_image_unsupported("TIFF files that leave out empty tiles");
    std::string_view packed = bytes_.substr(std::min(start, bytes_.size()), 2 * room.size() + 1024);
    size_t size = needed;
    switch (compression_) {
      case TiffCompression::none: size = packed.copy(room.data(), needed); break;
      case TiffCompression::lzw: unpack_lzw(packed, room.first(needed)); break;
      case TiffCompression::pack_bits: unpack_bits(packed, room.first(needed)); break;
      case TiffCompression::deflate:
      case TiffCompression::old_deflate: size = inflate_zlib(packed, room); break;
      default: fail_image_unsupported("TIFF files compressed other than by LZW, deflate or PackBits");
    }
    if (size < needed) fail_image_cut_short();
  }

  void gather_row(const char* first_plane, size_t columns) {
    const size_t samples = pixels_.samples, in_plane = samples / planes_;
    const bool is_swapped = pixels_.bits == 16 && !fields_.is_big_endian();
    row_.resize(columns * samples);
    for (size_t plane = 0; plane < planes_; ++plane) {
      const auto* const bytes = reinterpret_cast<const uint8_t*>(first_plane + plane * tile_height_ * row_bytes_);
      for (size_t i = 0; i < columns * in_plane; ++i) {
        const auto sample = static_cast<uint16_t>(packed_sample(bytes, i, pixels_.bits));
        row_[i * planes_ + plane] = is_swapped ? __builtin_bswap16(sample) : sample;
      }
    }
    for (size_t i = samples; predictor_ == TiffPredictor::differences && i < row_.size(); ++i) {
      row_[i] = static_cast<uint16_t>((row_[i] + row_[i - samples]) & ((1U << pixels_.bits) - 1));
    }
  }

  const std::string_view bytes_;
  const TiffFields& fields_;
  const TiffPixels pixels_;
  const size_t width_, height_;
  const bool is_tiled_;
  const size_t tile_width_, tile_height_, planes_;
  const size_t row_bytes_;  // In one plane of a tile.
  const uint32_t orientation_;
  const TiffCompression compression_;
  TiffPredictor predictor_ = TiffPredictor::none;
  std::vector<uint16_t> row_;
};

}  // namespace

ImageSize measure_tiff(std::string_view bytes) {
  const TiffFields fields(bytes);
  return {fields.item(TiffTag::width), fields.item(TiffTag::height)};
}

SampleGrid decode_tiff(std::string_view bytes) {
  const TiffFields fields(bytes);
  return TiffReader(bytes, fields).read(nullptr);
}

SampleGrid decode_tiff_heightmap(std::string_view bytes, Elevations& elevations) {
  const TiffFields fields(bytes);
  return TiffReader(bytes, fields).read(&elevations);
}

}  // namespace tessera
