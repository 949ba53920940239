// Appendix A of KHR_meshopt_compression, whose terms these are.
#include "loaders/gltf/meshopt.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "tessera/error.hpp"

namespace tessera::gltf {
namespace {

void require_of_stream(bool holds, const char* fault) {
  if (!holds) throw Error(std::string("the meshopt data is not valid: ") + fault);
}

class StreamBytes {
 public:
  explicit StreamBytes(std::string_view bytes) : rest_(bytes) {}

  const uint8_t* take(size_t count) {
    const uint8_t* const first = require(count);
    rest_.remove_prefix(count);
    return first;
  }
  const uint8_t* take_last(size_t count) {
    const uint8_t* const first = require(count);
    rest_.remove_suffix(count);
    return first + rest_.size();
  }
  uint8_t byte() { return *take(1); }

  // Unsigned LEB128.
  uint32_t varint() {
    uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
      require_of_stream(shift < 32, "a number is too long");
      const uint32_t next = byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) return value;
    }
  }

  const uint8_t* require(size_t count) const {
    require_of_stream(count <= rest_.size(), "it is cut short (truncated)");
    return reinterpret_cast<const uint8_t*>(rest_.data());
  }
  void require_end() const { require_of_stream(rest_.empty(), "it is longer than its count needs"); }

 private:
  std::string_view rest_;
};

constexpr uint32_t unzigzag(uint32_t value) { return (value >> 1) ^ (0 - (value & 1)); }

constexpr size_t kDeltaGroup = 16, kMaxBlockElements = 256;
// One byte of each element of a block.
using DeltaPlane = std::array<uint8_t, kMaxBlockElements>;

// A value with all of its bits set stands for a whole byte that follows the group.
void read_delta_group(StreamBytes& in, unsigned bits, uint8_t* deltas) {
  const uint8_t* const packed = in.take(kDeltaGroup * bits / 8);
  if (bits == 0) return void(std::fill_n(deltas, kDeltaGroup, 0));
  if (bits == 8) return void(std::copy_n(packed, kDeltaGroup, deltas));
  const unsigned sentinel = (1U << bits) - 1;
  for (unsigned i = 0; i < kDeltaGroup; ++i) {
    const unsigned at = i * bits, shift = bits == 1 ? at % 8 : 8 - bits - at % 8;
    const unsigned delta = packed[at / 8] >> shift & sentinel;
    deltas[i] = delta == sentinel ? in.byte() : static_cast<uint8_t>(delta);
  }
}

// The control modes of version 1, and then all that version 0 has.
enum class PlaneCoding { narrow, wide, zero, literal, version_0 };

void read_delta_plane(StreamBytes& in, PlaneCoding coding, size_t count, DeltaPlane& plane) {
  if (coding == PlaneCoding::zero) return plane.fill(0);
  if (coding == PlaneCoding::literal) return void(std::copy_n(in.take(count), count, plane.begin()));
  constexpr unsigned kGroupBits[][4] = {{0, 1, 2, 4}, {1, 2, 4, 8}, {}, {}, {0, 2, 4, 8}};
  const size_t groups = (count + kDeltaGroup - 1) / kDeltaGroup;
  const uint8_t* const header = in.take((groups + 3) / 4);
  for (size_t group = 0; group < groups; ++group) {
    const unsigned choice = header[group / 4] >> (group % 4 * 2) & 3;
    read_delta_group(in, kGroupBits[static_cast<int>(coding)][choice], &plane[group * kDeltaGroup]);
  }
}

// A channel is four bytes of an element. Its mode says whether they change as bytes, as two halves or as bits.
uint32_t next_in_channel(uint32_t previous, uint32_t deltas, uint8_t mode) {
  if ((mode & 15) == 2) return previous ^ std::rotr(deltas, mode >> 4);
  const int bits = mode == 0 ? 8 : 16;
  const uint32_t mask = (1U << bits) - 1;
  uint32_t next = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    next |= (((previous >> shift) + unzigzag(deltas >> shift & mask)) & mask) << shift;
  }
  return next;
}

std::string decode_attributes(StreamBytes in, size_t count, size_t stride) {
  require_of_stream(stride > 0 && stride % 4 == 0 && stride <= 256, "the stride must be a multiple of 4, up to 256");
  const uint8_t header = in.byte();
  require_of_stream(header == 0xa0 || header == 0xa1, "it is not version 0 or 1 of the attribute format");
  const bool is_version_1 = header == 0xa1;
  const size_t channels = stride / 4, block = std::min(8192 / stride / kDeltaGroup * kDeltaGroup, kMaxBlockElements);

  std::array<uint8_t, 64> modes{};
  std::array<uint32_t, 64> previous{};
  const size_t mode_count = is_version_1 ? channels : 0;
  std::copy_n(in.take_last(mode_count), mode_count, modes.begin());
  std::memcpy(previous.data(), in.take_last(stride), stride);
  in.take_last(std::max<size_t>(stride + mode_count, is_version_1 ? 24 : 32) - stride - mode_count);
  for (const uint8_t mode : modes) require_of_stream(mode < 2 || (mode & 15) == 2, "a channel's mode is unknown");

  in.require((count + block - 1) / block * channels);
  std::string elements(count * stride, '\0');
  std::array<DeltaPlane, 4> planes{};
  for (size_t first = 0; first < count; first += block) {
    const size_t size = std::min(block, count - first);
    const uint8_t* const controls = in.take(mode_count);
    for (size_t channel = 0; channel < channels; ++channel) {
      for (int k = 0; k < 4; ++k) {
        const auto coding = is_version_1 ? PlaneCoding(controls[channel] >> (2 * k) & 3) : PlaneCoding::version_0;
        read_delta_plane(in, coding, size, planes[k]);
      }
      uint32_t value = previous[channel];
      for (size_t i = 0; i < size; ++i) {
        const std::array<uint8_t, 4> deltas{planes[0][i], planes[1][i], planes[2][i], planes[3][i]};
        value = next_in_channel(value, std::bit_cast<uint32_t>(deltas), modes[channel]);
        std::memcpy(&elements[(first + i) * stride + 4 * channel], &value, sizeof value);
      }
      previous[channel] = value;
    }
  }
  in.require_end();
  return elements;
}

// The sixteen items pushed last; item 0 is the newest.
template <typename T>
class RecentItems {
 public:
  void push(const T& item) { items_[pushed_++ % items_.size()] = item; }
  T operator[](size_t age) const {
    require_of_stream(age < pushed_, "a triangle refers to one before the first");
    return items_[(pushed_ - 1 - age) % items_.size()];
  }

 private:
  std::array<T, 16> items_{};
  size_t pushed_ = 0;
};

class TriangleDecoder {
 public:
  using Triangle = std::array<uint32_t, 3>;

  TriangleDecoder(StreamBytes& data, const uint8_t* table) : data_(data), table_(table) {}

  Triangle next(uint8_t code) {
    const Triangle t = code < 0xf0 ? on_recent_edge(code >> 4, code & 15) : on_no_edge(code & 15);
    edges_.push({t[2], t[1]});
    edges_.push({t[0], t[2]});
    return t;
  }

 private:
  static constexpr unsigned kUnseen = 0, kOneBelowLast = 13, kOneAboveLast = 14, kSpeltOut = 15;

  uint32_t spelt_out() { return last_ += unzigzag(data_.varint()); }

  Triangle on_recent_edge(unsigned age, unsigned third) {
    const auto [a, b] = edges_[age];
    if (third != kUnseen && third < kOneBelowLast) return {a, b, vertices_[third]};
    if (third == kOneBelowLast) --last_;
    if (third == kOneAboveLast) ++last_;
    const uint32_t c = third == kUnseen ? unseen_++ : (third == kSpeltOut ? spelt_out() : last_);
    vertices_.push(c);
    return {a, b, c};
  }

  Triangle on_no_edge(unsigned code) {
    const bool is_in_table = code < 14;
    const unsigned others = is_in_table ? table_[code] : data_.byte();
    if (!is_in_table && others == 0) unseen_ = 0;
    const unsigned kinds[] = {code == 15 ? kSpeltOut : kUnseen, others >> 4, others & 15};
    Triangle t{};
    for (int k = 0; k < 3; ++k) {
      t[k] = kinds[k] == kUnseen ? unseen_++ : (kinds[k] == kSpeltOut ? spelt_out() : vertices_[kinds[k] - 1]);
    }
    for (int k = 0; k < 3; ++k) {
      if (kinds[k] == kUnseen || kinds[k] == kSpeltOut) vertices_.push(t[k]);
    }
    edges_.push({t[1], t[0]});
    return t;
  }

  StreamBytes& data_;
  const uint8_t* table_;
  RecentItems<std::array<uint32_t, 2>> edges_;
  RecentItems<uint32_t> vertices_;
  uint32_t unseen_ = 0, last_ = 0;
};

// An index of two bytes keeps the low ones, which come first.
void append_index(uint32_t index, size_t stride, std::string& indices) {
  indices.append(reinterpret_cast<const char*>(&index), stride);
}

std::string decode_triangles(StreamBytes in, size_t count, size_t stride) {
  require_of_stream(count % 3 == 0, "its count does not make whole triangles");
  require_of_stream(in.byte() == 0xe1, "it is not version 1 of the triangle format");
  const std::span codes(in.take(count / 3), count / 3);
  TriangleDecoder decoder(in, in.take_last(16));
  std::string indices;
  indices.reserve(count * stride);
  for (const uint8_t code : codes) {
    for (const uint32_t index : decoder.next(code)) append_index(index, stride, indices);
  }
  in.require_end();
  return indices;
}

std::string decode_index_sequence(StreamBytes in, size_t count, size_t stride) {
  require_of_stream(in.byte() == 0xd1, "it is not version 1 of the index format");
  in.take_last(4);
  in.require(count);
  std::string indices;
  indices.reserve(count * stride);
  std::array<uint32_t, 2> baselines{};
  for (size_t i = 0; i < count; ++i) {
    const uint32_t code = in.varint();
    append_index(baselines[code & 1] += unzigzag(code >> 1), stride, indices);
  }
  in.require_end();
  return indices;
}

}  // namespace

std::string decode_meshopt(const MeshoptStream& stream) {
  const StreamBytes in(stream.bytes);
  if (stream.mode == MeshoptMode::attributes) {
    std::string elements = decode_attributes(in, stream.count, stream.stride);
    undo_meshopt_filter(stream.filter, stream.stride, elements);
    return elements;
  }
  require_of_stream(stream.stride == 2 || stream.stride == 4, "the stride of indices must be 2 or 4");
  require_of_stream(stream.filter == MeshoptFilter::none, "indices take no filter");
  return (stream.mode == MeshoptMode::triangles ? decode_triangles : decode_index_sequence)(in, stream.count,
                                                                                            stream.stride);
}

}  // namespace tessera::gltf
