// The format is RFC 1951's.
#include "image/fast_deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>

namespace tessera {
namespace {

constexpr int kEndOfBlock = 256;
constexpr int kSymbolCount = 286;
constexpr size_t kShortestMatch = 3, kLongestMatch = 258;
// Four codes and the seven bits left over from a byte fit in a word.
constexpr int kLongestCode = 14;
constexpr size_t kWordBytes = 8;

template <typename T>
using PerSymbol = std::array<T, kSymbolCount>;

class BitWriter {
  static_assert(std::endian::native == std::endian::little);

 public:
  explicit BitWriter(char* out) : out_(out) {}

  static constexpr uint64_t kMostBits = 56;

  /// It stores a whole word every time, which is cheaper than asking whether one is full.
  void put(uint64_t bits, uint64_t count) {
    assert(count <= kMostBits && bits >> count == 0);
    pending_ |= bits << count_;
    count_ += count;
    std::memcpy(out_, &pending_, sizeof(pending_));
    out_ += count_ / 8;
    pending_ >>= count_ & 56;
    count_ %= 8;
  }

  char* finish_byte() {
    put(0, (8 - count_) % 8);
    return out_;
  }

 private:
  char* out_;
  uint64_t pending_ = 0, count_ = 0;
};

// Huffman codes are written from their high bit, and everything else from the low one.
uint32_t reversed_bits(uint32_t bits, int count) {
  uint32_t reversed = 0;
  for (int i = 0; i < count; ++i) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

// Huffman's algorithm, with the sorted leaves as one queue and the inner nodes, in order of making, as another.
PerSymbol<uint8_t> huffman_depths(const PerSymbol<uint32_t>& counts, uint32_t least_count) {
  constexpr int kNodeCount = 2 * kSymbolCount - 1;
  PerSymbol<uint64_t> leaves;
  for (int symbol = 0; symbol < kSymbolCount; ++symbol) {
    leaves[symbol] = uint64_t{std::max(counts[symbol], least_count)} << 16 | symbol;
  }
  std::ranges::sort(leaves);
  std::array<uint64_t, kNodeCount> weight{};
  std::array<int, kNodeCount> parent{};
  for (int i = 0; i < kSymbolCount; ++i) weight[i] = leaves[i] >> 16;
  for (int node = kSymbolCount, leaf = 0, inner = kSymbolCount; node < kNodeCount; ++node) {
    for (int side = 0; side < 2; ++side) {
      const bool takes_leaf = leaf < kSymbolCount && (inner == node || weight[leaf] <= weight[inner]);
      const int child = takes_leaf ? leaf++ : inner++;
      parent[child] = node;
      weight[node] += weight[child];
    }
  }
  std::array<uint8_t, kNodeCount> depth{};
  for (int node = kNodeCount - 2; node >= 0; --node) depth[node] = depth[parent[node]] + 1;
  PerSymbol<uint8_t> depths;
  for (int i = 0; i < kSymbolCount; ++i) depths[leaves[i] & 0xffff] = depth[i];
  return depths;
}

// Every symbol gets a code, so the counts may be estimates.
struct HuffmanCode {
  PerSymbol<uint8_t> lengths;
  PerSymbol<uint64_t> bits;
  PerSymbol<uint64_t> scales;  // 2 to the power of the length. Without BMI2, x86 multiplies faster than it shifts.

  explicit HuffmanCode(const PerSymbol<uint32_t>& counts) {
    // Making rare symbols less rare shortens the longest codes.
    uint32_t least_count = 1 + (std::ranges::max(counts) >> kLongestCode);
    do {
      lengths = huffman_depths(counts, least_count);
      least_count *= 2;
    } while (std::ranges::max(lengths) > kLongestCode);
    std::array<uint32_t, kLongestCode + 2> next{};
    for (const uint8_t length : lengths) ++next[length + 1];
    for (int length = 1; length <= kLongestCode; ++length) next[length] = (next[length] + next[length - 1]) << 1;
    for (int symbol = 0; symbol < kSymbolCount; ++symbol) {
      bits[symbol] = reversed_bits(next[lengths[symbol]]++, lengths[symbol]);
      scales[symbol] = uint64_t{1} << lengths[symbol];
    }
  }
};

struct MatchSymbol {
  uint32_t symbol, extra, extra_bits;
};

MatchSymbol match_symbol(size_t length) {
  if (length == kLongestMatch) return {kSymbolCount - 1, 0, 0};
  const auto excess = static_cast<uint32_t>(length - kShortestMatch);
  const uint32_t extra_bits = std::bit_width(excess >> 3);
  return {kEndOfBlock + 1 + 4 * extra_bits + (excess >> extra_bits), excess & ((1U << extra_bits) - 1), extra_bits};
}

// Cuts `bytes` into words of eight literals, single literals, and matches that repeat a zero.
template <typename Sink>
Sink scan_for_zeros(std::span<const uint8_t> bytes, Sink sink) {
  const auto is_zero_word = [](const uint8_t* at) {
    uint64_t word = 0;
    std::memcpy(&word, at, kWordBytes);
    return word == 0;
  };
  const uint8_t* at = bytes.data();
  const uint8_t* const words_end = at + bytes.size() / kWordBytes * kWordBytes;
  while (at != words_end) {
    const uint8_t* const start = at;
    at += kWordBytes;
    if (!is_zero_word(start)) {
      sink.word(start);
      continue;
    }
    while (at != words_end && is_zero_word(at)) at += kWordBytes;
    size_t zeros = at - start;
    for (bool repeats = start != bytes.data() && start[-1] == 0; zeros > 0; repeats = true) {
      const size_t length = repeats && zeros >= kShortestMatch ? std::min(zeros, kLongestMatch) : 1;
      length == 1 ? sink.literal(0) : sink.match(match_symbol(length));
      zeros -= length;
    }
  }
  for (; at != bytes.data() + bytes.size(); ++at) sink.literal(*at);
  return sink;
}

// Counting every literal would take as long as coding it, so once it has seen some words it looks at fewer.
struct SymbolCounter {
  static constexpr uint32_t kWordsSeenInFull = 256;
  static constexpr uint32_t kSamplingPeriod = 11;  // Prime, so as not to fall in step with the channels.

  PerSymbol<uint32_t>& counts;
  uint32_t seen = 0, to_skip = 0;

  void literal(uint8_t byte) { ++counts[byte]; }
  void match(const MatchSymbol& match) { ++counts[match.symbol]; }
  void word(const uint8_t* bytes) {
    if (to_skip-- > 0) return;
    const uint32_t weight = ++seen <= kWordsSeenInFull ? 1 : kSamplingPeriod;
    for (size_t i = 0; i < kWordBytes; ++i) counts[bytes[i]] += weight;
    to_skip = weight - 1;
  }
};

struct SymbolWriter {
  const HuffmanCode& code;
  BitWriter writer;

  void literal(int symbol) { writer.put(code.bits[symbol], code.lengths[symbol]); }
  void match(const MatchSymbol& match) {
    const uint32_t length = code.lengths[match.symbol];
    // The last bit, a zero, is the code for a distance of one.
    writer.put(code.bits[match.symbol] | match.extra << length, length + match.extra_bits + 1);
  }
  void word(const uint8_t* bytes) {
    const Codes first = four_codes(bytes), second = four_codes(bytes + 4);
    if (first.count + second.count <= BitWriter::kMostBits) {
      writer.put(first.bits | second.bits << first.count, first.count + second.count);
    } else {
      writer.put(first.bits, first.count);
      writer.put(second.bits, second.count);
    }
  }

  struct Codes {
    uint64_t bits, count;
  };

  // A 1 rides above the codes, and its place then tells their length.
  Codes four_codes(const uint8_t* bytes) const {
    uint64_t bits = code.scales[bytes[3]] + code.bits[bytes[3]];
#pragma GCC unroll 3
    for (int i = 2; i >= 0; --i) bits = bits * code.scales[bytes[i]] + code.bits[bytes[i]];
    const uint64_t count = 63 ^ __builtin_clzll(bits);
    return {bits ^ uint64_t{1} << count, count};
  }
};

// The code lengths are themselves Huffman-coded; here each simply takes four bits.
void put_block_header(const HuffmanCode& code, bool is_last, BitWriter& writer) {
  constexpr int kDynamicBlock = 2;
  constexpr int kDistanceCodes = 2;  // Only the first is used, but a code of two is complete.
  constexpr int kLengthSymbols = 19, kRepeatSymbols = 3;
  writer.put(is_last ? 1 : 0, 1);
  writer.put(kDynamicBlock, 2);
  writer.put(kSymbolCount - 257, 5);
  writer.put(kDistanceCodes - 1, 5);
  writer.put(kLengthSymbols - 4, 4);
  for (int i = 0; i < kLengthSymbols; ++i) writer.put(i < kRepeatSymbols ? 0 : 4, 3);
  for (const uint8_t length : code.lengths) writer.put(reversed_bits(length, 4), 4);
  for (int i = 0; i < kDistanceCodes; ++i) writer.put(reversed_bits(1, 4), 4);
}

}  // namespace

char* deflate_piece(std::span<const uint8_t> bytes, bool is_last, char* out) {
  PerSymbol<uint32_t> counts{};
  scan_for_zeros(bytes, SymbolCounter{counts});
  const HuffmanCode code(counts);
  BitWriter header(out);
  put_block_header(code, is_last, header);
  SymbolWriter symbols = scan_for_zeros(bytes, SymbolWriter{code, header});
  symbols.literal(kEndOfBlock);
  BitWriter& writer = symbols.writer;
  if (!is_last) {
    // An empty stored block is the way to reach a byte boundary.
    writer.put(0, 3);
    writer.finish_byte();
    writer.put(0xffff'0000, 32);
  }
  return writer.finish_byte();
}

uint32_t join_adler32(uint32_t first, uint32_t second, size_t second_size) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t first_sum = (first & 0xffff) + kModulus - 1;
  const uint64_t sum = first_sum + (second & 0xffff);
  const uint64_t sum_of_sums = (first >> 16) + (second >> 16) + second_size * first_sum;
  return static_cast<uint32_t>(sum_of_sums % kModulus << 16 | sum % kModulus);
}

}  // namespace tessera
