// JPEG is decoded by stb_image, after a walk over its segments for what stb would refuse, misread or overrun on.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "image/formats/formats.hpp"

namespace tessera {
namespace {

using namespace std::string_view_literals;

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

// The tables of ITU T.81, annex K.3, as a segment. Frames from a camera's video use them without saying so.
constexpr std::string_view kUsualHuffmanTables =
    "\xff\xc4\x01\xa2\x00\x00\x01\x05\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x01\x02\x03\x04\x05\x06"
    "\x07\x08\x09\x0a\x0b\x10\x00\x02\x01\x03\x03\x02\x04\x03\x05\x05\x04\x04\x00\x00\x01\x7d\x01\x02\x03\x00\x04\x11"
    "\x05\x12\x21\x31\x41\x06\x13\x51\x61\x07\x22\x71\x14\x32\x81\x91\xa1\x08\x23\x42\xb1\xc1\x15\x52\xd1\xf0\x24\x33"
    "\x62\x72\x82\x09\x0a\x16\x17\x18\x19\x1a\x25\x26\x27\x28\x29\x2a\x34\x35\x36\x37\x38\x39\x3a\x43\x44\x45\x46\x47"
    "\x48\x49\x4a\x53\x54\x55\x56\x57\x58\x59\x5a\x63\x64\x65\x66\x67\x68\x69\x6a\x73\x74\x75\x76\x77\x78\x79\x7a\x83"
    "\x84\x85\x86\x87\x88\x89\x8a\x92\x93\x94\x95\x96\x97\x98\x99\x9a\xa2\xa3\xa4\xa5\xa6\xa7\xa8\xa9\xaa\xb2\xb3\xb4"
    "\xb5\xb6\xb7\xb8\xb9\xba\xc2\xc3\xc4\xc5\xc6\xc7\xc8\xc9\xca\xd2\xd3\xd4\xd5\xd6\xd7\xd8\xd9\xda\xe1\xe2\xe3\xe4"
    "\xe5\xe6\xe7\xe8\xe9\xea\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\xfa\x01\x00\x03\x01\x01\x01\x01\x01\x01\x01\x01\x01"
    "\x00\x00\x00\x00\x00\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x11\x00\x02\x01\x02\x04\x04\x03\x04\x07\x05"
    "\x04\x04\x00\x01\x02\x77\x00\x01\x02\x03\x11\x04\x05\x21\x31\x06\x12\x41\x51\x07\x61\x71\x13\x22\x32\x81\x08\x14"
    "\x42\x91\xa1\xb1\xc1\x09\x23\x33\x52\xf0\x15\x62\x72\xd1\x0a\x16\x24\x34\xe1\x25\xf1\x17\x18\x19\x1a\x26\x27\x28"
    "\x29\x2a\x35\x36\x37\x38\x39\x3a\x43\x44\x45\x46\x47\x48\x49\x4a\x53\x54\x55\x56\x57\x58\x59\x5a\x63\x64\x65\x66"
    "\x67\x68\x69\x6a\x73\x74\x75\x76\x77\x78\x79\x7a\x82\x83\x84\x85\x86\x87\x88\x89\x8a\x92\x93\x94\x95\x96\x97\x98"
    "\x99\x9a\xa2\xa3\xa4\xa5\xa6\xa7\xa8\xa9\xaa\xb2\xb3\xb4\xb5\xb6\xb7\xb8\xb9\xba\xc2\xc3\xc4\xc5\xc6\xc7\xc8\xc9"
    "\xca\xd2\xd3\xd4\xd5\xd6\xd7\xd8\xd9\xda\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xea\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\xfa"sv;

// Says that four components are CMYK as Photoshop stores it, inverted. Browsers assume that of any.
constexpr std::string_view kAdobeCmyk =
    "\xff\xee\0\x0e"
    "Adobe\0\x64\0\0\0\0\0"sv;

struct JpegFindings {
  ImageSize size;
  uint32_t components = 0;
  std::optional<uint32_t> adobe_transform;
  bool has_huffman_tables = false, has_quantization_tables = false, has_end = false;
  std::vector<std::string_view> header;  // The segments before the first scan.
  bool has_stray_bytes = false;          // Among those.
  std::string_view scans;                // From the first to the end of the file.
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
}

JpegFindings check_jpeg_segments(std::string_view bytes) {
  JpegFindings found;
  for (size_t at = 0, expected = 2;;) {
    at = bytes.find(static_cast<char>(kMarkerPrefix), at);
    if (at == std::string_view::npos) {
      if (found.scans.empty()) fail_image_cut_short();
      return found;
    }
    const size_t start = at;
    const uint32_t marker = big_endian_at(bytes, ++at, 1);
    found.has_end = marker == kEndOfImage;
    if (found.has_end) return found;
    if (marker == 0 || marker == kMarkerPrefix || (marker >= kFirstRestart && marker <= kStartOfImage)) continue;
    const size_t length = big_endian_at(bytes, ++at, 2);
    if (length < 2) fail_image_damaged("a segment has no length");
    if (at + length > bytes.size()) fail_image_cut_short();
    check_jpeg_segment(marker, bytes.substr(at + 2, length - 2), bytes, found);
    at += length;
    if (!found.scans.empty()) continue;
    found.has_stray_bytes |= start != std::exchange(expected, at);
    if (marker == kStartOfScan) {
      found.scans = bytes.substr(start);
    } else {
      found.header.push_back(bytes.substr(start, at - start));
    }
  }
}

bool has_unmarked_inks(const JpegFindings& found) { return found.components == 4 && !found.adobe_transform; }

// The file with what it leaves unsaid, and without what is no segment.
std::string spelt_out(const JpegFindings& found) {
  std::string file = "\xff\xd8";
  if (has_unmarked_inks(found)) file += kAdobeCmyk;
  if (!found.has_huffman_tables) file += kUsualHuffmanTables;
  for (const std::string_view segment : found.header) file += segment;
  return file.append(found.scans).append(found.has_end ? "" : "\xff\xd9");
}

}  // namespace

ImageSize measure_jpeg(std::string_view bytes) { return check_jpeg_segments(bytes).size; }

SampleRows decode_jpeg(std::string_view bytes) {
  const JpegFindings found = check_jpeg_segments(bytes);
  if (found.scans.empty() || !found.has_quantization_tables) {
    fail_image_damaged("it lacks its pixels or the tables that decode them");
  }
  // Adobe's segment says whether four components are CMYK (0) or YCCK (2).
  if (found.components == 4 && !is_one_of(found.adobe_transform.value_or(0), {0, 2})) {
    fail_image_unsupported("CMYK JPEG files with an unknown colour transform");
  }
  if (found.has_end && found.has_huffman_tables && !found.has_stray_bytes && !has_unmarked_inks(found)) {
    return decode_jpeg_with_stb(bytes);
  }
  return decode_jpeg_with_stb(spelt_out(found), !found.has_end);
}

}  // namespace tessera
