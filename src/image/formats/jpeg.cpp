// JPEG is decoded by stb_image, after a walk over its segments for what stb would misread or overrun on.
#include <algorithm>
#include <optional>

#include "image/formats/formats.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

enum JpegMarker : uint8_t {
  kBaselineFrame = 0xc0,
  kProgressiveFrame = 0xc2,
  kHuffmanTables = 0xc4,
  kLastFrame = 0xcf,
  kFirstRestart = 0xd0,
  kStartOfImage = 0xd8,
  kEndOfImage = 0xd9,
  kStartOfScan = 0xda,
  kQuantizationTables = 0xdb,
  kAdobeSegment = 0xee,
  kMarkerPrefix = 0xff,
};

struct JpegFindings {
  ImageSize size;
  uint32_t components = 0;
  std::optional<uint32_t> adobe_transform;
  bool has_huffman_tables = false, has_quantization_tables = false, has_scan = false;
};

void check_huffman_tables(std::string_view segment) {
  constexpr size_t kCodeLengths = 16;
  for (size_t start = 0; start < segment.size();) {
    size_t codes = 0;
    for (size_t length = 1; length <= kCodeLengths; ++length) codes += big_endian_at(segment, start + length, 1);
    start += 1 + kCodeLengths + codes;
    if (codes > 256 || start > segment.size()) fail_image_damaged("a Huffman table has too many codes");
  }
}

// Returns the number of components.
uint32_t check_jpeg_frame(std::string_view segment, std::string_view file) {
  constexpr double kMostPixelsPerByte = 2048;  // A block takes at least one bit, and may be subsampled.
  if (big_endian_at(segment, 0, 1) != 8) fail_image_unsupported("JPEG files with more than 8 bits a sample");
  check_image_size(big_endian_at(segment, 3, 2), big_endian_at(segment, 1, 2), file, kMostPixelsPerByte);
  const uint32_t components = big_endian_at(segment, 5, 1);
  for (const int shift : {0, 4}) {
    const auto sampling = [&](size_t i) { return std::max(big_endian_at(segment, 7 + 3 * i, 1) >> shift & 15, 1U); };
    uint32_t finest = 1;
    for (size_t i = 0; i < components; ++i) finest = std::max(finest, sampling(i));
    for (size_t i = 0; i < components; ++i) {
      if (finest % sampling(i) != 0) fail_image_unsupported("JPEG files with fractional subsampling");
    }
  }
  return components;
}

void check_jpeg_segment(uint32_t marker, std::string_view segment, std::string_view file, JpegFindings& found) {
  if (marker == kHuffmanTables) {
    check_huffman_tables(segment);
    found.has_huffman_tables = true;
  } else if (marker >= kBaselineFrame && marker <= kProgressiveFrame) {
    found.components = check_jpeg_frame(segment, file);
    found.size = {big_endian_at(segment, 3, 2), big_endian_at(segment, 1, 2)};
  } else if (marker > kProgressiveFrame && marker <= kLastFrame) {
    fail_image_unsupported("lossless and arithmetic-coded JPEG files");
  } else if (marker == kAdobeSegment && segment.starts_with("Adobe") && segment.size() >= 12) {
    found.adobe_transform = big_endian_at(segment, 11, 1);
  }
  found.has_quantization_tables |= marker == kQuantizationTables;
  found.has_scan |= marker == kStartOfScan;
}

JpegFindings check_jpeg_segments(std::string_view bytes) {
  JpegFindings found;
  for (size_t at = 0;;) {
    at = bytes.find(static_cast<char>(kMarkerPrefix), at);
    if (at == std::string_view::npos) fail_image_cut_short();
    const uint32_t marker = big_endian_at(bytes, ++at, 1);
    if (marker == kEndOfImage) return found;
    if (marker == 0 || marker == kMarkerPrefix || (marker >= kFirstRestart && marker <= kStartOfImage)) continue;
    const size_t length = big_endian_at(bytes, ++at, 2);
    if (length < 2) fail_image_damaged("a segment has no length");
    if (at + length > bytes.size()) fail_image_cut_short();
    check_jpeg_segment(marker, bytes.substr(at + 2, length - 2), bytes, found);
    at += length;
  }
}

}  // namespace

ImageSize measure_jpeg(std::string_view bytes) { return check_jpeg_segments(bytes).size; }

SampleRows decode_jpeg(std::string_view bytes) {
  const JpegFindings found = check_jpeg_segments(bytes);
  if (!found.has_scan || !found.has_huffman_tables || !found.has_quantization_tables) {
    fail_image_damaged("it lacks its pixels or the tables that decode them");
  }
  // Only Adobe's segment says whether four components are CMYK (0) or YCCK (2), and that they are stored inverted.
  if (found.components == 4 && found.adobe_transform != 0U && found.adobe_transform != 2U) {
    throw Error("this CMYK JPEG does not say how its inks are stored; save the image as RGB");
  }
  return decode_jpeg_with_stb(bytes);
}

}  // namespace tessera
