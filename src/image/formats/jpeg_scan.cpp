#include "image/formats/jpeg_scan.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/wide_loops.hpp"

namespace tessera {
namespace {

// The most that reading one block may look past the end: 64 symbols of 31 bits, and then two words.
constexpr size_t kScanMargin = 64 * 4 + 16;

// Walks the antidiagonals of a block, turning at its edges.
constexpr std::array<uint8_t, 64> kNaturalFromZigzag = [] {
  std::array<uint8_t, 64> order{};
  size_t next = 0;
  for (int sum = 0; sum < 15; ++sum) {
    for (int step = 0; step <= sum; ++step) {
      const int row = sum % 2 == 1 ? step : sum - step, column = sum - row;
      if (row < 8 && column < 8) order[next++] = static_cast<uint8_t>(8 * row + column);
    }
  }
  return order;
}();

// A symbol's high nibble is a run of zeros, and its low one the size of the value that follows.
JpegCode::Entry entry_for(JpegCode::Kind kind, int length, int symbol) {
  constexpr int kSixteenZeros = 0xf0;
  const int run = symbol >> 4, size = symbol & 15;
  if (kind == JpegCode::Kind::dc && run != 0) return {};
  const bool ends_block = kind == JpegCode::Kind::ac && size == 0 && symbol != kSixteenZeros;
  return {static_cast<uint8_t>(length + size), ends_block ? JpegCode::kEndOfBlock : static_cast<uint8_t>(run),
          static_cast<uint16_t>((1 << size) - 1)};
}

struct Coefficient {
  size_t zeros_before;
  int value;
};

// Reads from the high bit down, and refills without a branch: Giesen, "Reading bits in far too many ways", variant 4.
class ScanBits {
  static_assert(std::endian::native == std::endian::little);

 public:
  ScanBits(const char* data, size_t position) : next_(data + position / 8) {
    refill();
    skip(position % 8);
  }

  size_t position_in(const char* data) const { return 8 * (next_ - data) - count_; }

  Coefficient take(const JpegCode& code) {
    // A symbol leaves at least 25 bits, so the next lookup need not wait for the refill.
    JpegCode::Entry entry = code.quick[word_ >> (64 - JpegCode::kQuickBits)];
    if (entry.bits == 0) [[unlikely]] {
      const uint64_t top = word_ >> (64 - JpegCode::kLongest);
      if (top >= code.first_long) entry = code.long_codes[top - code.first_long];
    }
    refill();
    const int mask = entry.value_mask, bits = static_cast<int>(word_ >> (-entry.bits & 63)) & mask;
    skip(entry.bits);
    // A value whose first bit is 0 is negative, and stands for itself less the mask.
    return {entry.run, bits - (mask & (2 * bits - mask) >> 31)};
  }

 private:
  // To at least 56 bits.
  void refill() {
    uint64_t bytes = 0;
    std::memcpy(&bytes, next_, sizeof(bytes));
    word_ |= __builtin_bswap64(bytes) >> count_;
    next_ += (63 - count_) / 8;
    count_ |= 56;
  }

  void skip(size_t bits) {
    word_ <<= bits;
    count_ -= bits;
  }

  const char* next_;
  uint64_t word_ = 0;
  size_t count_ = 0;
};

bool read_block(ScanBits& bits, JpegComponent& component, JpegBlock& block) {
  const uint16_t* const quantisers = component.quantisers;
  const Coefficient difference = bits.take(component.dc_code);
  if (difference.zeros_before != 0) return false;
  component.dc = static_cast<int16_t>(component.dc + difference.value);
  block.coefficients[0] = static_cast<int16_t>(component.dc * quantisers[0]);
  for (size_t k = 1; k < 64; ++k) {
    const auto [zeros_before, value] = bits.take(component.ac_code);
    k += zeros_before;
    if (k >= 64) return zeros_before == JpegCode::kEndOfBlock;
    const size_t place = kNaturalFromZigzag[k];
    block.coefficients[place] = static_cast<int16_t>(value * quantisers[place]);
  }
  return true;
}

}  // namespace

JpegCode::JpegCode(Kind kind, std::span<const uint16_t> codes, const uint8_t* lengths, const uint8_t* symbols) {
  for (size_t i = 0; i < codes.size(); ++i) {
    const Entry entry = entry_for(kind, lengths[i], symbols[i]);
    if (const int spare = kQuickBits - lengths[i]; spare >= 0) {
      std::fill_n(&quick[codes[i] << spare], 1 << spare, entry);
      continue;
    }
    const int spare = kLongest - lengths[i];
    if (long_codes.empty()) {
      first_long = codes[i] << spare;
      long_codes.resize((1 << kLongest) - first_long);
    }
    std::fill_n(&long_codes[(codes[i] << spare) - first_long], 1 << spare, entry);
  }
}

JpegScan::JpegScan(std::string_view bytes, std::vector<JpegComponent> components)
    : components_(std::move(components)), data_(bytes.size() + kScanMargin) {
  for (size_t prefix = bytes.find('\xff'); prefix != std::string_view::npos && prefix + 1 < bytes.size();
       prefix = bytes.find('\xff')) {
    const bool is_stuffed = bytes[prefix + 1] == 0;
    size_ += bytes.copy(&data_[size_], prefix + (is_stuffed ? 1 : 0));
    ends_image_ = bytes[prefix + 1] == '\xd9';
    if (!is_stuffed) return;
    bytes.remove_prefix(prefix + 2);
  }
}

bool JpegScan::read(std::span<JpegBlock> blocks) {
  std::memset(blocks.data(), 0, blocks.size_bytes());
  return ends_image_ && run_wide<read_units>(this, blocks);
}

bool JpegScan::read_units(JpegScan* scan, std::span<JpegBlock> blocks) {
  const char* const data = scan->data_.data();
  ScanBits bits(data, scan->position_);
  for (auto block = blocks.begin(); block != blocks.end();) {
    for (JpegComponent& component : scan->components_) {
      for (int i = 0; i < component.blocks_per_unit; ++i) {
        if (!read_block(bits, component, *block++) || bits.position_in(data) > 8 * scan->size_) return false;
      }
    }
  }
  scan->position_ = bits.position_in(data);
  return true;
}

}  // namespace tessera
