// The Huffman-coded coefficients of a baseline JPEG scan (ITU T.81, annex F.2.2). stb_image's own reader fetches a byte
// at a time and branches on the length of each symbol, which makes it the slowest part of loading a textured model.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/memory.hpp"

namespace tessera {

/// Dequantised coefficients, row by row.
struct alignas(16) JpegBlock {
  std::array<int16_t, 64> coefficients;
};

/// A Huffman table, laid out so that one lookup tells all about a symbol and the value that follows it.
struct JpegCode {
  enum class Kind { dc, ac };
  static constexpr int kQuickBits = 11, kLongest = 16;
  static constexpr uint8_t kEndOfBlock = 64, kNoCode = 128;  ///< Runs that leave any block.

  struct Entry {
    uint8_t bits = 0;  ///< Of the code and the value together.
    uint8_t run = kNoCode;
    uint16_t value_mask = 0;
  };

  /// The arrays have an element for each symbol, in the order of their canonical codes.
  JpegCode(Kind kind, std::span<const uint16_t> codes, const uint8_t* lengths, const uint8_t* symbols);

  std::array<Entry, 1 << kQuickBits> quick;  ///< By the next kQuickBits.
  uint32_t first_long = 1 << kLongest;
  std::vector<Entry> long_codes;  ///< By the next kLongest bits, from `first_long`.
};

struct JpegComponent {
  JpegCode dc_code, ac_code;
  const uint16_t* quantisers;  ///< Row by row.
  int blocks_per_unit;
  int16_t dc = 0;  ///< Of its last block.
};

class JpegScan {
 public:
  /// `bytes` start at the scan's first coded byte, and go on to the file's end.
  JpegScan(std::string_view bytes, std::vector<JpegComponent> components);

  /// Fills `blocks` with a whole number of minimum coded units. False if the data is in any way out of order.
  bool read(std::span<JpegBlock> blocks);

  /// Whether all of the data and no more has been read, and the end of the image follows.
  bool is_finished() const { return ends_image_ && (position_ + 7) / 8 == size_; }

 private:
  static bool read_units(JpegScan* scan, std::span<JpegBlock> blocks);

  std::vector<JpegComponent> components_;
  Buffer<char> data_;  ///< Without the zeros that are stuffed after each 0xff.
  size_t size_ = 0;
  size_t position_ = 0;  ///< In bits.
  bool ends_image_ = false;
};

}  // namespace tessera
