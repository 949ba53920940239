// BMP. stb_image decodes those of 16 bits a pixel and more, once their header is one that it knows and the pixels
// follow it directly. Those with a palette are decoded here, since it knows no runs, misreads OS/2's palettes, and does
// not check that a colour is there. A DIB is a BMP without the first 14 bytes.
#include <algorithm>
#include <cstdlib>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

// The sizes of headers, which tell their versions.
constexpr size_t kBmpFileHeader = 14, kBmpCoreHeader = 12, kBmpInfoHeader = 40, kBmpV4Header = 108;

bool is_bmp_header_size(uint32_t size) { return is_one_of(size, {12, 16, 40, 52, 56, 64, 108, 124}); }

enum class BmpCompression : uint32_t { none, runs_of_8_bits, runs_of_4_bits, masks };

struct BmpHeader {
  explicit BmpHeader(std::string_view bytes)
      : size(little_endian_at(bytes, kBmpFileHeader, 4)),
        pixels_start(little_endian_at(bytes, 10, 4)),
        bits(little_endian_at(bytes, size == kBmpCoreHeader ? 24 : 28, 2)) {
    if (!is_bmp_header_size(size)) fail_image_unsupported("BMP files with this kind of header");
    if (size < kBmpInfoHeader) return;
    is_top_down = static_cast<int32_t>(little_endian_at(bytes, 22, 4)) < 0;
    compression = static_cast<BmpCompression>(little_endian_at(bytes, 30, 4));
    colors_used = little_endian_at(bytes, 46, 4);
  }

  size_t end() const { return kBmpFileHeader + size; }
  size_t mask_bytes() const { return size == kBmpInfoHeader && compression == BmpCompression::masks ? 12 : 0; }
  size_t entry_bytes() const { return size == kBmpCoreHeader ? 3 : 4; }
  size_t palette_bytes() const { return entry_bytes() * (colors_used > 0 || bits > 8 ? colors_used : 1U << bits); }
  bool has_runs() const {
    return compression == (bits == 8 ? BmpCompression::runs_of_8_bits : BmpCompression::runs_of_4_bits) &&
           (bits == 4 || bits == 8);
  }

  uint32_t size, pixels_start, bits, colors_used = 0;
  BmpCompression compression = BmpCompression::none;
  bool is_top_down = false;
};

class IndexedBmp {
 public:
  IndexedBmp(std::string_view bytes, const BmpHeader& header, ImageSize size)
      : header_(header),
        entry_bytes_(header.entry_bytes()),
        grid_(SampleGrid::allocate(static_cast<int>(size.width), static_cast<int>(size.height), 3, SampleType::uint8)) {
    size_t start = header.pixels_start;
    // Some programs leave the palette out of that offset, or give none.
    if (start <= header.end()) start = header.end() + header.palette_bytes();
    if (start > bytes.size()) fail_image_cut_short();
    palette_ = bytes.substr(header.end(), start - header.end());
    pixels_ = bytes.substr(start);
  }

  SampleGrid read_rows() && {
    const size_t row_bytes = (static_cast<size_t>(grid_.width) * header_.bits + 7) / 8;
    for (int y = 0; y < grid_.height; ++y) {
      const uint8_t* const row = bytes_at(y * ((row_bytes + 3) / 4 * 4), row_bytes);
      for (int x = 0; x < grid_.width; ++x) put(x, y, packed_sample(row, x, header_.bits));
    }
    return std::move(grid_);
  }

  // Pairs of bytes: a count and what to repeat, or 0 and a command. Pixels that are skipped have the first colour.
  SampleGrid read_runs() && {
    constexpr uint32_t kEndOfRow = 0, kEndOfPicture = 1, kMove = 2;
    for (int y = 0; y < grid_.height; ++y) {
      for (int x = 0; x < grid_.width; ++x) put(x, y, 0);
    }
    const int64_t last_row = grid_.height - 1;
    for (int64_t at = 0, x = 0, y = 0; y < last_row || (y == last_row && x < grid_.width);) {
      const uint8_t* const pair = bytes_at(at, 2);
      at += 2;
      if (pair[0] > 0) {
        for (size_t i = 0; i < pair[0]; ++i) put(x++, y, packed_sample(pair + 1, i % (8 / header_.bits), header_.bits));
      } else if (pair[1] == kEndOfPicture) {
        break;
      } else if (pair[1] == kEndOfRow) {
        x = 0;
        ++y;
      } else if (pair[1] == kMove) {
        x += bytes_at(at, 2)[0];
        y += bytes_at(at, 2)[1];
        at += 2;
      } else {
        const int64_t size = (pair[1] * header_.bits + 7) / 8;
        for (size_t i = 0; i < pair[1]; ++i) put(x++, y, packed_sample(bytes_at(at, size), i, header_.bits));
        at += size + size % 2;
      }
    }
    return std::move(grid_);
  }

 private:
  const uint8_t* bytes_at(size_t offset, size_t size) const {
    if (offset + size > pixels_.size()) fail_image_cut_short();
    return reinterpret_cast<const uint8_t*>(pixels_.data() + offset);
  }

  // A run may go on into the padding of its row.
  void put(int64_t x, int64_t y, size_t index) {
    if (x >= grid_.width) return;
    if ((index + 1) * entry_bytes_ > palette_.size()) fail_image_damaged("a pixel's colour is not in the palette");
    const char* const blue = &palette_[index * entry_bytes_];
    std::reverse_copy(blue, blue + 3,
                      grid_.row(static_cast<int>(header_.is_top_down ? y : grid_.height - 1 - y)) + 3 * x);
  }

  const BmpHeader& header_;
  const size_t entry_bytes_;
  SampleGrid grid_;
  std::string_view palette_, pixels_;
};

SampleGrid decode_direct_bmp(std::string_view bytes, const BmpHeader& header) {
  if (header.pixels_start > bytes.size()) fail_image_cut_short();
  const size_t used = header.size == 64 ? kBmpInfoHeader : header.size + header.mask_bytes();
  if (header.pixels_start < header.end() + header.mask_bytes())
    fail_image_damaged("its pixels start inside its header");
  const bool is_known = is_one_of(header.size, {kBmpCoreHeader, kBmpInfoHeader, kBmpV4Header, 124});
  if (is_known && header.pixels_start == kBmpFileHeader + used) return decode_with_stb(bytes);

  // Masks lie where version 4 has them, in Adobe's two headers too. OS/2's two agree with it for 40 bytes at most.
  std::string file(bytes.substr(0, kBmpFileHeader + used));
  if (used != kBmpCoreHeader) file.resize(kBmpFileHeader + (used > kBmpInfoHeader ? kBmpV4Header : kBmpInfoHeader));
  file.replace(10, 4, {static_cast<char>(file.size()), 0, 0, 0});
  file[kBmpFileHeader] = static_cast<char>(file.size() - kBmpFileHeader);
  return decode_with_stb(file.append(bytes.substr(header.pixels_start)));
}

// With 0 for the offset of its pixels.
std::string bmp_of_dib(std::string_view bytes) { return std::string("BM").append(12, '\0').append(bytes); }

}  // namespace

ImageSize measure_bmp(std::string_view bytes) {
  if (little_endian_at(bytes, kBmpFileHeader, 4) == kBmpCoreHeader) {
    return {little_endian_at(bytes, 18, 2), little_endian_at(bytes, 20, 2)};
  }
  // A negative height means that the rows run from the top.
  return {static_cast<int32_t>(little_endian_at(bytes, 18, 4)),
          std::abs(int64_t{static_cast<int32_t>(little_endian_at(bytes, 22, 4))})};
}

SampleGrid decode_bmp(std::string_view bytes) {
  constexpr double kMostPixelsPerByteOfRuns = kMaxImageSide / 2.0;  // Two bytes skip a row.
  const BmpHeader header(bytes);
  const bool has_masks = header.compression == BmpCompression::masks;
  if (header.compression != BmpCompression::none && !has_masks && !header.has_runs()) {
    fail_image_unsupported("BMP files with this kind of compression");
  }
  if (!is_one_of(header.bits, {1, 2, 4, 8, 16, 24, 32})) {
    fail_image_damaged("it has " + std::to_string(header.bits) + " bits a pixel");
  }
  const ImageSize size = measure_bmp(bytes);
  check_image_size(size.width, size.height, bytes, header.has_runs() ? kMostPixelsPerByteOfRuns : 8.0 / header.bits);
  if (header.bits > 8) return decode_direct_bmp(bytes, header);
  IndexedBmp picture(bytes, header, size);
  return header.has_runs() ? std::move(picture).read_runs() : std::move(picture).read_rows();
}

bool looks_like_dib(std::string_view bytes) {
  if (bytes.size() < 16) return false;
  const uint32_t size = little_endian_at(bytes, 0, 4);
  const uint32_t planes = little_endian_at(bytes, size == kBmpCoreHeader ? 8 : 12, 2);
  return is_bmp_header_size(size) && planes == 1;
}

ImageSize measure_dib(std::string_view bytes) { return measure_bmp(bmp_of_dib(bytes.substr(0, kBmpInfoHeader))); }

SampleGrid decode_dib(std::string_view bytes) {
  std::string file = bmp_of_dib(bytes);
  const BmpHeader header(file);
  const size_t start = header.end() + header.mask_bytes() + header.palette_bytes();
  if (start > file.size()) fail_image_cut_short();
  for (size_t i = 0; i < 4; ++i) file[10 + i] = static_cast<char>(start >> 8 * i);
  return decode_bmp(file);
}

}  // namespace tessera
